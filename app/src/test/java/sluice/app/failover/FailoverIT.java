package sluice.app.failover;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.TestCluster;
import sluice.app.web.Api;

/** One cluster's way from SQLite to two controllers on PostgreSQL and back. Each test goes on where the last ended. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.SAME_THREAD)
class FailoverIT {
    private static final String HELPERS = """
            set -e
            PATIENCE=90
            in_home() { SLUICE_HOME=$HOMES/$1 "${@:2}"; }
            # held NAME ARGS...: a job that says that it ran, and exits with 7 once the file NAME.go is there.
            held() { submit "${@:2}" --wrap "echo $1 >>ran; until [ -e $1.go ]; do sleep 0.1; done; exit 7"; }
            """;

    private TestCluster cluster;

    @BeforeAll
    void start() {
        cluster = TestCluster.notStarted("a");
        Sandbox sandbox = cluster.sandbox();
        sandbox.export("HOMES", sandbox.root().toString());
        sandbox.export(
                "POSTGRES",
                Path.of("../store/src/test/postgres").toAbsolutePath().toString());
        assumeTrue(cluster.run("\"$POSTGRES\" installed").status() == 0, "Debian's postgresql is not installed");
        sandbox.export("URL", output("""
                "$POSTGRES" start "$HOMES/server" 'fsync = off'
                "$POSTGRES" database "$HOMES/server" sluice"""));
        output("""
                printf '%s\\n' 'NodeName=n[1-2] NodeAddr=127.0.0.1 CPUs=4' 'NodeName=joined CPUs=1' \\
                  'PartitionName=main Nodes=ALL Default=YES' 'KillWait=1' >slurm.conf
                sluice up --config slurm.conf --listen 127.0.0.1:0
                in_home node $(sluice token) --name joined
                sacctmgr -i add account physics
                await_end "$(submit -J history --wrap true)"
                held own -J own -w n1 >own.id
                held member -J member -w joined >member.id
                submit -J waiting -d "afterany:$(<own.id)" --wrap 'echo waiting >>ran' >waiting.id
                eventually prints 2 grep -c . ran""");
    }

    @AfterAll
    void stop() {
        if (Files.exists(cluster.home())) cluster.clearQueue();
        cluster.run("\"$POSTGRES\" stop \"$HOMES/server\"");
        cluster.sandbox().close();
    }

    private String output(String script) {
        return cluster.output(HELPERS + script);
    }

    private String refusal(String script) {
        Sandbox.Result result = cluster.run(HELPERS + script);
        assertEquals(1, result.status(), result::toString);
        return result.err();
    }

    private static void assertHas(String text, String... parts) {
        for (String part : parts) assertTrue(text.contains(part), () -> part + " is not in:\n" + text);
    }

    private void assertNothingIsLost() {
        assertEquals(
                "member RUNNING\nown RUNNING\nwaiting PENDING",
                output("squeue -h -S j -n own,member,waiting -o '%j %T'"));
        assertEquals("COMPLETED", output("sacct -nXP --name history -o State"));
        assertHas(output("sacctmgr -nP show account"), "physics");
        assertEquals("joined", output("in_home node sinfo -h -n joined -o %N"));
    }

    @Test
    @Order(1)
    void aBusyClusterMovesToPostgresWhereASecondControllerStandsBy() {
        assertHas(output("""
                sluice down
                SLUICE_STORE_PASSWORD=$(<"$HOMES/server/password") sluice up --store "$URL\""""), "Moved the cluster", "2 running, 1 waiting, 1 ended", "leader, in epoch");
        assertNothingIsLost();
        assertHas(
                output("in_home b sluice up --store \"$URL\" --store-password-file \"$HOMES/server/password\""),
                "standby",
                "(pid " + cluster.daemonPid());
        assertHas(output("in_home b sluice doctor || true"), "The database has the one in force");
        assertEquals("n2", output("in_home b srun -w n2 printenv SLURMD_NODENAME"));
    }

    @Test
    @Order(2)
    void thePasswordIsInNoFileOfAHomeAndReachesNeitherTheAgentNorAJob() {
        assertEquals("", output("""
                export SLUICE_STORE_PASSWORD=$(<"$HOMES/server/password")
                srun env >job.env
                grep -rlF -f "$HOMES/server/password" --exclude-dir builds -D skip job.env "$HOMES"/{a,b} \\
                  "/proc/$(<"$HOMES/a/agent.pid")/environ" "/proc/$(<"$HOMES/a/sluice.pid")/cmdline" || (($? == 1))"""));
    }

    @Test
    @Order(3)
    void anSrunOnTheLeadersOwnMachineOutlastsAKillAndAPause() {
        Sandbox.Running srun = cluster.inBackground(
                "srun -w n2 bash -c 'echo before; until [ -e srun.go ]; do sleep 0.1; done; echo after; exit 3'");
        Await.until("the step runs", () -> srun.outSoFar().equals("before\n"));
        Api api = Api.of(output("sluice dashboard --json"));
        cluster.killDaemon();
        output("sbatch --wait -w n1 --wrap 'echo killed >>ran'");
        assertEquals(
                "COMPLETED", api.get("jobs?limit=1").json().at("/jobs/0/state").asString());
        assertNothingIsLost();
        assertHas(output("sluice up --store-password-file \"$HOMES/server/password\""), "standby");
        assertHas(output("sluice status"), api.url());

        output(
                "kill -STOP \"$(<\"$HOMES/b/sluice.pid\")\"; in_home node sbatch --wait -w n1 --wrap 'echo paused >>ran'");
        output("kill -CONT \"$(<\"$HOMES/b/sluice.pid\")\"; touch srun.go");
        assertEquals(
                new Sandbox.Result(3, "before\nafter\n", "srun: error: n2: task 0: Exited with exit code 3\n"),
                srun.finish());
        cluster.await(HELPERS + "in_home b sluice status | grep 'Leader:.*(pid " + cluster.daemonPid() + " '");
    }

    @Test
    @Order(4)
    void everySubmissionThatMeetsACrashOfPostgresRunsOnce() {
        assertEquals("20 20", output("""
                (for n in {1..20}; do sbatch -Q -J load -w n2 -o /dev/null --wrap "echo $n >>load"; done) &
                eventually test -s load
                "$POSTGRES" stop "$HOMES/server"
                "$POSTGRES" start "$HOMES/server"
                wait $!
                eventually prints '' squeue -h -n load
                echo "$(wc -l <load) $(sort -u load | wc -l)\""""));
        assertNothingIsLost();
    }

    @Test
    @Order(5)
    void theOtherHomeRunsTheNodesOfOneThatIsDown() {
        assertHas(output("sluice backup backup"), "2 running, 1 waiting");
        assertEquals("600", output("stat -c %a backup"));
        output("sluice down");
        assertEquals("7:0", output("""
                export SLUICE_HOME=$HOMES/b
                touch own.go
                await_end "$(<waiting.id)"
                sacct -nXP -j "$(<own.id)" -o ExitCode"""));
    }

    @Test
    @Order(6)
    void aRestoreSaysWhatRunsAgainAndLaunchesNothingThatHasRun() {
        output("in_home b sluice down");
        assertHas(refusal("sluice restore backup"), "already holds a cluster", "--force");
        assertHas(
                output("sluice restore backup --force --hold"), "is kept as", "They are held", "the next will be 1000");
        assertHas(output("sluice up --store sqlite"), "Moved the cluster");
        assertEquals("own|NODE_FAIL\nmember|FAILED\nJobHeldAdmin", output("""
                touch member.go
                await_end "$(<own.id)"
                await_end "$(<member.id)"
                sacct -nXP --name own,member -o JobName,State
                squeue -h -n waiting -o %r"""));
        assertEquals("killed member own paused waiting", output("sort ran | xargs"));
        assertTrue(Integer.parseInt(output("in_home node submit --wrap true")) > 100_000);
    }

    @Test
    @Order(7)
    void aRestoreBringsBackAConfigurationThatWasLostWithItsMachine() {
        assertEquals("", output("""
                mv slurm.conf lost.conf
                in_home c sluice restore backup >/dev/null 2>warning
                mv lost.conf slurm.conf
                cmp slurm.conf "$(grep -oP -- '--config \\K[^`]+' warning)\""""));
    }
}
