package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox.Result;

/** A job whose id was printed survives the daemon's death, runs exactly once, and keeps its exit code. */
class CrashIT {
    private static final int KILLS = 5;
    private static final int SUBMISSIONS_BETWEEN_KILLS = 10;
    private static final String UNTIL_GO = "until [ -e go ]; do sleep 0.1; done";

    private final TestCluster cluster = TestCluster.start();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void underAStreamOfSubmissionsEachJobRunsOnceAndKeepsItsExitCode() {
        Sandbox.Running users = cluster.inBackground("""
                for user in a b; do
                  for ((n = 0; ; n++)); do
                    [[ -e enough ]] && break
                    job=$(submit -o /dev/null --wrap "echo \\$SLURM_JOB_ID $user$n >>ran; sleep 0.1; exit 7") || job=failed
                    echo "$job $user$n"
                    sleep 0.02
                  done &
                done
                wait""");
        for (int kill = 0; kill < KILLS; kill++) {
            long wanted = users.outSoFar().lines().count() + SUBMISSIONS_BETWEEN_KILLS;
            Await.until("more submissions", () -> users.outSoFar().lines().count() >= wanted);
            cluster.crashAndRestart();
        }
        cluster.output("touch enough");
        Result acknowledged = users.finish();
        assertEquals("", acknowledged.err());
        cluster.await("prints '' squeue -h");

        List<String> jobs = acknowledged.out().lines().sorted().toList();
        assertEquals(jobs, cluster.output("cat ran").lines().sorted().toList());
        assertEquals(
                jobs.stream()
                        .map(job -> job.replaceFirst(" .*", "|FAILED|7:0"))
                        .sorted()
                        .toList(),
                cluster.output("sacct -nPX -S now-1hours -o JobID,State,ExitCode")
                        .lines()
                        .sorted()
                        .toList());
    }

    @Test
    void sbatchWaitKeepsWaitingThroughACrashAndAStop() {
        Sandbox.Running waiting =
                cluster.inBackground("sbatch --wait --wrap 'echo once >>ran; " + UNTIL_GO + "; exit 5'");
        Await.until("it has an id", () -> !waiting.outSoFar().isEmpty());
        cluster.await("test -e ran");
        cluster.crashAndRestart();
        assertEquals("RUNNING", cluster.output("squeue -h -o %T"));
        cluster.output("sluice down; touch go; sluice up");
        Result result = waiting.finish();
        assertEquals(5, result.status(), result.err());
        assertEquals("Submitted batch job 1\n", result.out());
        assertEquals("once", cluster.output("cat ran"));
    }

    @Test
    void aCommandThatMeetsNoDaemonAfterACrashWaitsForTheNext() {
        cluster.killDaemon();
        Sandbox.Running early = cluster.inBackground("submit --hold --wrap true");
        cluster.up();
        assertEquals(new Result(0, "1\n", ""), early.finish());
    }

    @Test
    void afterAPowerCutWaitingJobsRemainAndInterruptedOnesDoAsTheyAsked() {
        String work = "--wrap 'echo $SLURM_JOB_NAME >>ran; " + UNTIL_GO + "'";
        cluster.output("submit -J again --requeue " + work + "; submit -J once --no-requeue " + work
                + "; submit -J held --hold " + work + "; eventually prints 2 grep -c . ran");
        cluster.sandbox().killEverything();
        assertEquals("again|COMPLETED\nonce|NODE_FAIL\nheld|PENDING", cluster.output("""
                touch go; sluice squeue >&2
                await_end 1; await_end 2; sacct -nPX -j 1,2,3 -o JobName,State"""));
        assertEquals("again\nagain\nonce", cluster.output("sort ran"));
    }
}
