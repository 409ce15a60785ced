package sluice.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.TestCluster;
import tools.jackson.databind.JsonNode;

/** The server of a real personal cluster. Each test leaves it on, without TLS. */
@Execution(ExecutionMode.SAME_THREAD)
class WebServerIT {
    private static TestCluster cluster;
    private static String classesWhileOff;

    @BeforeAll
    static void start() {
        cluster = TestCluster.notStarted();
        classesWhileOff = cluster.output("""
                SLUICE_JAVA_OPTIONS+=" -Xlog:class+load:file=$PWD/classes" sluice up --config "$TESTBED" >/dev/null
                sbatch -QW --wrap true; sluice status >/dev/null; cat classes""");
    }

    @AfterAll
    static void stop() {
        try (TestCluster stopping = cluster) {
            assertFalse(stopping.log().matches("(?s).* (ERROR|WARNING) .*"), stopping.log());
        }
    }

    private static Api api() {
        return Api.of(cluster.output("sluice dashboard --json"));
    }

    private static int submit(String command, Map<String, ?> options) {
        var all = new HashMap<String, Object>(options);
        all.put("chdir", cluster.sandbox().directory().toString());
        return api().submit(command, all);
    }

    private static InputStream follow(Api api, int job) {
        return Sandbox.unchecked(() -> api.http()
                        .send(
                                api.request("GET", "jobs/" + job + "/output?follow=true", null),
                                HttpResponse.BodyHandlers.ofInputStream()))
                .body();
    }

    private static long readers() {
        return ProcessHandle.of(cluster.daemonPid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().commandLine().orElse("").endsWith(" --read"))
                .count();
    }

    @Test
    void nothingOfTheServerIsLoadedUntilItIsTurnedOn() {
        assertTrue(classesWhileOff.contains("sluice.app.daemon.Daemon "));
        assertFalse(classesWhileOff.contains("io.javalin") || classesWhileOff.contains("org.eclipse.jetty"));
    }

    @Test
    void outputIsFollowedFromBeforeTheStartToTheEndAndThenReadInParts() throws IOException {
        Api api = api();
        int job = submit(
                "echo one; echo bad >&2; until [ -e go ]; do sleep 0.05; done; srun printf 'two\\377'; exit 3",
                Map.of("hold", true, "error", "errors"));
        try (InputStream output = follow(api, job)) {
            api.post("jobs/" + job + "/release");
            assertEquals("one\n", new String(output.readNBytes(4), UTF_8));
            cluster.output("touch go");
            assertArrayEquals(new byte[] {'t', 'w', 'o', -1}, output.readAllBytes());
        }
        String path = "jobs/" + job + "/output?";
        Api.Reply tail = api.get(path + "tail=4&limit=3");
        assertEquals("two 4 8", tail.text() + " " + tail.header("Sluice-Offset") + " " + tail.header("Sluice-Size"));
        assertEquals("ne", api.get(path + "offset=1&limit=2").text());
        assertEquals("", api.get(path + "offset=99999999999999999999").text());
        assertEquals("bad\n", api.get(path + "stream=stderr").text());
        JsonNode detail = api.get("jobs/" + job).json();
        assertEquals(
                "3 batch 0",
                detail.at("/job/exit/code") + " " + detail.at("/steps/0/id").asString() + " "
                        + detail.at("/steps/1/id").asString());
        assertTrue(detail.at("/usage/maxMemoryBytes").asLong() > 0, detail::toString);
    }

    @Test
    void aFollowerWhoLeavesAQuietJobLeavesNothingBehind() throws IOException {
        int job = submit("echo; exec sleep 1000", Map.of());
        try (InputStream output = follow(api(), job)) {
            assertEquals('\n', output.read());
            assertTrue(readers() > 0);
        }
        Await.until("its reader has gone", () -> readers() == 0);
        cluster.output("scancel " + job);
    }

    @Test
    void anOutputThatIsHugeAPipeOrGoneIsNoTrouble() {
        Api api = api();
        String path = "jobs/" + cluster.output("submit -W -o odd --wrap true") + "/output";
        cluster.output("truncate -s 100G odd; echo end >>odd");
        assertEquals("end\n", api.get(path + "?tail=4").text());
        cluster.output("rm odd");
        assertEquals("404 id", api.get(path).fault());
        cluster.output("mkfifo odd");
        assertTrue(api.get(path + "?follow=true").text().contains("not a regular file"));
        cluster.output("rm odd; ln -s odd odd");
        assertEquals(409, api.get(path).status());
    }

    @Test
    void theAddressTokensAndKeysOutlastACrash() throws IOException {
        Api revoked = api();
        cluster.output("sluice dashboard --revoke");
        Api api = api().with("Idempotency-Key", "before the crash");
        int job = api.submit("true", Map.of("hold", true));
        try (InputStream output = follow(api, job)) {
            cluster.crashAndRestart();
            assertThrows(IOException.class, output::readAllBytes);
        }
        assertEquals(401, revoked.get("cluster").status());
        assertEquals(job, api.submit("true", Map.of("hold", true)));
        assertTrue(cluster.output("sluice status").contains("Web:    " + api.url()));
        assertEquals("", cluster.output("find \"$SLUICE_HOME/web\" -perm /077"));
    }

    @Test
    void slurmsClientsRunAJobWithATokenFromScontrol() {
        Api slurm = Api.anonymous(api().url())
                .with("X-SLURM-USER-NAME", cluster.output("id -un"))
                .with("X-SLURM-USER-TOKEN", cluster.output("export $(scontrol token lifespan=600); echo $SLURM_JWT"));
        Map<String, ?> job = Map.of(
                "script", "#!/bin/sh\necho $A $1",
                "argv", List.of("job.sh", "two"),
                "environment", List.of("A=one"),
                "current_working_directory", cluster.sandbox().directory().toString());
        JsonNode id = slurm.post("/slurm/v0.0.41/job/submit", Map.of("job", job))
                .json()
                .get("job_id");
        assertEquals("one two", cluster.output("sluice wait " + id + " >/dev/null; cat slurm-" + id + ".out"));
        assertEquals(1, cluster.run("scontrol token lifespan=soon").status());
    }

    @Test
    void itTurnsOffAndOnAgainAndAChangeThatFailsChangesNothing() throws IOException {
        Api api = api();
        try (InputStream output = follow(api, submit("true", Map.of("hold", true)))) {
            assertFalse(cluster.output("sluice dashboard --off; sluice status").contains("Web:"));
            assertThrows(IOException.class, output::readAllBytes);
        }
        assertThrows(
                IOException.class,
                () -> api.http().send(api.request("GET", "cluster", null), HttpResponse.BodyHandlers.discarding()));
        assertTrue(cluster.output("sluice dashboard").startsWith(api.url() + "/login?code="));
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Sandbox.Result result = cluster.run("sluice dashboard --listen " + taken.getLocalPort());
            assertTrue(result.status() == 1 && result.err().contains("Address already in use"), result::toString);
        }
        assertEquals(200, api.get("cluster").status());
    }

    @Test
    void itServesTheSitesCertificateWhichIsCheckedAgainstItsKey() throws IOException {
        assumeTrue(Sandbox.hasProgram("openssl") && Sandbox.hasProgram("curl"), "needs openssl and curl");
        cluster.output("""
                openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate
                openssl ecparam -genkey -name prime256v1 -out other""");
        assertTrue(cluster.run("sluice dashboard --certificate certificate --key other")
                .err()
                .contains("not that of"));
        try {
            assertEquals("200", cluster.output("""
                    eval "$(sluice dashboard --certificate certificate --key key --env)"; [[ $SLUICE_URL == https:* ]] &&
                    curl -sS --noproxy '*' --cacert certificate -o /dev/null -w '%{http_code}' \\
                      -H "Authorization: Bearer $SLUICE_TOKEN" "$SLUICE_URL/api/v1/nodes\""""));
            Path given = cluster.sandbox().directory().resolve("certificate");
            assertTrue(cluster.output("sluice dashboard --json")
                    .contains(Files.readString(given).replace("\n", "\\n")));
        } finally {
            cluster.output("sluice dashboard --listen 127.0.0.1");
        }
    }
}
