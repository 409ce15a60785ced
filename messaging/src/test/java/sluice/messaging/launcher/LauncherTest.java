package sluice.messaging.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LauncherTest {
    @Test
    void aBatchScriptIsAloneThoughItsJobHasTasks() throws IOException {
        try (var launcher = Launcher.of(Map.of("SLURM_NTASKS", "4"))) {
            assertEquals(1, launcher.size());
        }
    }

    @Test
    void oneOfSeveralTasksNeverRunsAsAWorldOfOne() {
        assertRefused("srun --mpi=pmi2", Map.of("SLURM_STEP_NUM_TASKS", "2"));
        assertRefused("one of 3 tasks", Map.of("OMPI_COMM_WORLD_SIZE", "3"));
        assertRefused("install libpmix2", Map.of("PMIX_NAMESPACE", "job", "SLUICE_LIBPMIX", "/no/such/library"));
        assertRefused("leave that descriptor open", Map.of("PMI_FD", "999999", "PMI_RANK", "0", "PMI_SIZE", "2"));
        assertRefused("PMI_RANK is 'x'", Map.of("PMI_FD", "999999", "PMI_RANK", "x", "PMI_SIZE", "2"));
    }

    @Test
    void aLauncherOnAPortTellsTheRankAndItsFailuresAreErrors() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            var joining = new FutureTask<>(
                    () -> Launcher.of(Map.of("PMI_PORT", "127.0.0.1:" + server.getLocalPort(), "PMI_ID", "7")));
            Thread.ofPlatform().daemon().start(joining);
            try (var task = server.accept()) {
                task.getOutputStream().write("""
                        cmd=initack
                        cmd=set size=3
                        cmd=set rank=2
                        cmd=set debug=0
                        cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0
                        cmd=my_kvsname kvsname=job
                        cmd=get_result rc=-1 msg=key_not_found
                        """.getBytes(StandardCharsets.US_ASCII));
                task.shutdownOutput();
                Launcher launcher = joining.get();
                assertEquals("2 of 3", launcher.rank() + " of " + launcher.size());
                assertTrue(assertThrows(IOException.class, () -> launcher.get(0, "key"))
                        .toString()
                        .contains("key_not_found"));
                assertEquals(
                        "the launcher hung up",
                        assertThrows(IOException.class, launcher::close).getMessage());
            }
        }
    }

    private static void assertRefused(String remedy, Map<String, String> environment) {
        String refusal =
                assertThrows(IOException.class, () -> Launcher.of(environment)).toString();
        assertTrue(refusal.contains(remedy), refusal);
    }
}
