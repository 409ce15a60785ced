package sluice.app.javaapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Sandbox;
import sluice.app.TestCluster;
import sluice.client.ExitStatus;
import sluice.client.JobHandle;
import sluice.client.JobSpec;
import sluice.client.JobState;
import sluice.client.JobStatus;
import sluice.client.SluiceClient;
import sluice.client.SluiceException;
import sluice.web.route.Json;
import sluice.wire.trust.WebCertificate;
import tools.jackson.databind.JsonNode;

/** The Java API against a daemon of its own, with real processes and real crashes. */
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealJobsIT {
    private static final Duration LONG = Duration.ofMinutes(4);

    private static TestCluster cluster;
    private static SluiceClient client;

    @BeforeAll
    static void start() {
        cluster = TestCluster.notStarted();
        cluster.output(
                "sed 's/^KillWait=.*/KillWait=600/' \"$TESTBED\" >patient.conf; sluice up --config patient.conf");
        client = local().timeout(LONG).connect();
    }

    @AfterAll
    static void stop() {
        try (var _ = cluster) {
            if (client != null) client.close();
        }
    }

    @Test
    void aJobGivesItsOutputExitStatusAndUsage() throws IOException {
        JobHandle job = client.submit(
                script("head -c 30M /dev/zero | md5sum >/dev/null; echo \"$1 $WORD\"; echo no >&2; exit 3", "a  $b")
                        .environment("WORD", "é,=")
                        .errorFile("errors")
                        .build());
        assertEquals("a  $b é,=\n", rest(job.output()));
        assertEquals("no\n", rest(job.errorOutput()));
        JobStatus end = job.whenEnded(LONG).join();
        assertEquals(JobState.FAILED, end.state());
        assertEquals(Optional.of(new ExitStatus(3, 0)), end.exitStatus());
        assertTrue(job.usage().cpuTime().isPositive());
        assertTrue(job.details().finished().isPresent());
    }

    @Test
    void futuresAndOutputOutliveAKilledDaemon() throws Exception {
        JobHandle job = client.submit(script("echo before; " + until("crashed") + "; echo after; touch done; exit 7")
                .build());
        CompletableFuture<JobStatus> end = job.whenEnded();
        job.when(JobState.RUNNING, LONG).join();
        InputStream output = job.output();
        assertEquals("before\n", new String(output.readNBytes(7), UTF_8));
        cluster.killDaemon();
        FutureTask<String> later = inBackground(() -> rest(output));
        FutureTask<JobHandle> submitted =
                inBackground(() -> client.submit(script("true").build()));
        cluster.await("touch crashed; test -e done");
        assertFalse(end.isDone());
        cluster.up();
        assertEquals(Optional.of(new ExitStatus(7, 0)), end.join().exitStatus());
        assertEquals("after\n", later.get());
        assertTrue(submitted.get().whenEnded(LONG).join().succeeded());
    }

    @Test
    void cancelWaitsNeitherForTheJobNorLongForAFrozenDaemon() throws IOException {
        JobHandle job = client.submit(
                script("trap '' TERM; echo deaf; " + until("obeyed")).build());
        CompletableFuture<JobStatus> end = job.whenEnded();
        try (InputStream output = job.output()) {
            assertEquals('d', output.read());
        }
        try (SluiceClient hasty = hasty()) {
            JobHandle same = patiently(() -> hasty.open(job.id()));
            cluster.output("kill -STOP " + cluster.daemonPid());
            try {
                assertEquals(
                        SluiceException.UNREACHABLE,
                        assertThrows(SluiceException.class, same::cancel).code());
            } finally {
                cluster.output("kill -CONT " + cluster.daemonPid());
            }
        }
        patiently(() -> {
            job.cancel();
            return job;
        });
        assertEquals(JobState.COMPLETING, job.state());
        cluster.output("touch obeyed");
        assertEquals(JobState.CANCELLED, end.join().state());
    }

    @Test
    void theEndOfARequeuedJobIsThatOfItsLastAttempt() throws IOException {
        JobHandle job = client.submit(
                script("echo \"attempt $SLURM_RESTART_COUNT\"; test -n \"$SLURM_RESTART_COUNT\" || sleep 999")
                        .build());
        CompletableFuture<JobStatus> end = job.whenEnded();
        InputStream first = job.output();
        assertEquals('a', first.read());
        job.requeue();
        assertThrows(IOException.class, () -> rest(first));
        assertTrue(end.join().succeeded());
        assertEquals(1, end.join().restarts());
        assertEquals("attempt 1\n", rest(job.output()));
    }

    @Test
    void closingAHandleEndsAReadThatWaits() {
        JobHandle job = client.submit(script("true").held().build());
        InputStream output = job.output();
        FutureTask<String> reading = inBackground(() -> rest(output));
        job.close();
        assertTrue(assertThrows(ExecutionException.class, reading::get).getCause() instanceof IOException);
    }

    @Test
    void aLocalClientGetsANewTokenByItself() {
        JobHandle job = client.submit(script("true").held().build());
        CompletableFuture<JobStatus> end = job.whenEnded();
        job.when(JobState.PENDING, LONG).join();
        cluster.output("sluice dashboard --revoke");
        job.release();
        assertTrue(end.join().succeeded());
    }

    @Test
    void theExampleRunsOnJava17WithTheDistributionsJars() {
        String java17 = cluster.run("""
                for release in "${JAVA_HOME_17_X64:-}/release" /usr/lib/jvm/*/release; do
                  if grep -qs '^JAVA_VERSION="17' "$release" && test -x "${release%release}bin/javac"; then
                    echo -n "${release%/release}"; break
                  fi
                done""").out();
        String printed =
                cluster.output("'%s/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '%s/share/java/*' '%s'"
                        .formatted(
                                java17.isEmpty() ? System.getProperty("java.home") : java17,
                                Sandbox.DIST,
                                Path.of("../examples/java/FanOutMerge.java").toAbsolutePath()));
        assertEquals(
                List.of("33860 primes", "part0 COMPLETED", "part1 COMPLETED", "part2 COMPLETED", "part3 COMPLETED"),
                printed.lines().sorted().toList());
        assumeTrue(!java17.isEmpty(), "There is no JDK 17, so the example ran on this one.");
    }

    @Test
    @Order(Integer.MAX_VALUE) // It leaves the server on TLS.
    void aRemoteClientNeedsTheCertificateAndItsJobsHaveTheLoginShellsVariablesAndItsOwn() throws IOException {
        WebCertificate.own(cluster.sandbox().directory().resolve("site.pem"), List.of());
        JsonNode admission = Json.MAPPER.readTree(cluster.output("sluice dashboard --certificate site.pem --json"));
        SluiceClient.Builder remote = SluiceClient.builder()
                .remote(
                        URI.create(admission.get("url").asString()),
                        admission.get("token").asString())
                .timeout(LONG);
        assertEquals(
                SluiceException.UNTRUSTED,
                assertThrows(SluiceException.class, remote::connect).code());
        try (SluiceClient trusting =
                remote.trust(admission.get("certificate").asString()).connect()) {
            JobSpec spec = script("echo \"${HOME:+home} $WORD\"")
                    .environment("WORD", "a,b")
                    .build();
            assertEquals("home a,b\n", rest(trusting.submit(spec).output()));
        }
        local().timeout(LONG).connect().close();
    }

    private static SluiceClient.Builder local() {
        return SluiceClient.builder().home(cluster.home()).command(Sandbox.DIST.resolve("bin/sluice"));
    }

    private static SluiceClient hasty() {
        return patiently(local().timeout(Duration.ofSeconds(1))::connect);
    }

    /** On a busy machine even a healthy daemon may miss a short timeout. */
    private static <T> T patiently(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (SluiceException failure) {
                if (!failure.code().equals(SluiceException.UNREACHABLE)) throw failure;
            }
        }
    }

    private static JobSpec.Builder script(String text, String... arguments) {
        return JobSpec.script(text, arguments)
                .directory(cluster.sandbox().directory().toString());
    }

    private static String until(String file) {
        return "until test -e " + file + "; do sleep 0.05; done";
    }

    private static String rest(InputStream stream) throws IOException {
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }

    private static <T> FutureTask<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.startVirtualThread(task);
        return task;
    }
}
