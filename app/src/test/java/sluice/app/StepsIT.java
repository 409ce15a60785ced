package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** srun and its kin when something dies, stalls or is interrupted. */
class StepsIT {
    /** {@code hold NAME} says that it has got there, and waits for the file NAME.go. */
    private static final String HOLD = """
            hold() { touch "$1"; until [ -e "$1.go" ]; do sleep 0.05; done; }
            export -f hold
            """;

    private final TestCluster cluster = TestCluster.start();

    @AfterEach
    void stop() {
        try (cluster) {
            assertFalse(cluster.log().contains(" ERROR "), cluster::log);
        }
    }

    /** The reader stops at three places, so that each crash finds data under way in both directions. */
    @Test
    void crashesInTheMiddleOfLargeStreamsLoseAndRepeatNoByte() {
        Sandbox.Running pipeline = cluster.inBackground(HOLD + """
                set -o pipefail
                head -c 48000000 /dev/urandom >data
                cat data | srun cat | { for stop in a b c; do head -c 11000000; hold $stop; done; cat; } | cksum
                cksum <data
                """);
        for (String stop : List.of("a", "b", "c")) {
            cluster.await("test -e " + stop);
            cluster.output("touch " + stop + ".go");
            cluster.crashAndRestart();
        }
        Sandbox.Result result = pipeline.finish();
        List<String> sums = result.out().lines().toList();
        assertEquals(new Sandbox.Result(0, sums.getLast() + "\n" + sums.getLast() + "\n", ""), result);
        assertEquals("1|COMPLETED\n1.0|COMPLETED", cluster.output("sacct -nP -o JobID,State"));
    }

    @Test
    void labelsFailuresAndHooksAppearOnceAcrossACrash() {
        Sandbox.Running srun = cluster.inBackground(HOLD + """
                srun -l -u -w 'n[1-2]' -N 2 --prolog=echo --epilog=echo bash -c "$(
                  echo '[ $SLURM_PROCID = 1 ] || exit 3; printf half; hold middle; echo way')" | cut -c 1-10
                exit "${PIPESTATUS[0]}"
                """);
        cluster.await("test -e middle");
        Await.until("the failure is named", () -> !srun.errSoFar().isEmpty());
        cluster.crashAndRestart();
        cluster.output("touch middle.go");
        assertEquals(
                new Sandbox.Result(
                        3,
                        "bash -c [ \n1: halfway\nbash -c [ \n",
                        "srun: error: n1: task 0: Exited with exit code 3\n"),
                srun.finish());
    }

    @Test
    void sallocItsStepAndAWaitingStepCarryOnThroughACrash() {
        Sandbox.Running salloc = cluster.inBackground(HOLD + """
                salloc -n 1 bash -c '
                  srun bash -c "hold first; echo first" &
                  until [ -e first ]; do sleep 0.05; done
                  srun echo second 2>waiting
                  wait; exit 5'
                """);
        cluster.await("test -s waiting");
        cluster.crashAndRestart();
        cluster.output("touch first.go");
        assertEquals(
                new Sandbox.Result(
                        5,
                        "first\nsecond\n",
                        "salloc: Granted job allocation 1\nsalloc: Relinquishing job allocation 1\n"),
                salloc.finish());
        assertEquals("1", cluster.output("grep -c 'holds the CPUs' waiting"));
    }

    @Test
    void aKilledSrunTakesItsStepAndLeavesTheSurroundingJob() {
        assertEquals("RUNNING\nCANCELLED", cluster.output("""
                j=$(submit --wrap 'sleep 600')
                await_state "$j" RUNNING
                srun --jobid="$j" sh -c 'echo $$ >task; exec sleep 600' & srun=$!
                eventually test -s task
                kill -KILL $srun
                eventually test ! -e "/proc/$(cat task)"
                eventually prints '' squeue -h --steps="$j.0"
                squeue -h -o %T
                sacct -nP -j "$j.0" -o State | tail -n 1 | cut -d ' ' -f 1
                """));
    }

    @Test
    void aKilledSrunTakesItsOwnJob() {
        assertEquals("gone", cluster.output("""
                srun sh -c 'echo $$ >task; exec sleep 600' & srun=$!
                eventually test -s task
                kill -KILL $srun
                PATIENCE=20 eventually prints '' squeue -h && test ! -e "/proc/$(cat task)" && echo gone
                """));
    }

    @Test
    void aStalledReaderBlocksItsTasksButNotSignalsOrOtherSteps() {
        assertEquals("other\nblocked\n100000000\nexit 0", cluster.output(HOLD + """
                mkfifo pipe
                { hold stalled; wc -c >count; } <pipe & reader=$!
                srun bash -c 'trap "touch signalled" USR1
                  (trap "" USR1; touch ready; head -c 100000000 /dev/zero; touch written) &
                  until wait; do :; done' >pipe & srun=$!
                eventually test -e ready
                srun echo other
                kill -USR1 $srun
                eventually test -e signalled
                test -e written || echo blocked
                touch stalled.go
                wait $reader
                cat count
                status wait $srun
                """));
    }

    @Test
    void sigtermEndsSrunAndItsStepEvenIfItsReaderIsStalled() {
        assertEquals("exit 137", cluster.output("""
                mkfifo pipe
                exec 3<>pipe
                srun sh -c 'head -c 100000 /dev/zero; touch ready; exec yes' >pipe 2>/dev/null & srun=$!
                eventually test -e ready
                kill -TERM $srun
                status wait $srun
                eventually prints '' squeue -h
                """));
    }

    @Test
    void oneCtrlCShowsTheTasksAndRepeatedOnesEndTheStep() {
        assertEquals("""
                srun: interrupt (one more within 1 sec to abort)
                srun: StepId=1.0 tasks 0-1: running
                RUNNING
                exit 130""", cluster.output("""
                srun -w n1 -n 2 sh -c 'touch ready; exec sleep 600' 2>said & srun=$!
                eventually test -e ready
                kill -INT $srun
                eventually grep running said
                cat said
                squeue -h -o %T
                eventually eval '! kill -INT $srun'
                status wait $srun
                eventually prints '' squeue -h
                """));
    }

    @Test
    void ctrlCCanGoStraightToTheTasksOrEndTheStepAtOnce() {
        assertEquals("caught\nexit 0\nexit 130", cluster.output("""
                interrupt() {
                  rm -f ready
                  srun -Q "$1" sh -c "trap '$2' INT; touch ready; while :; do sleep 0.05; done" 2>/dev/null & srun=$!
                  eventually test -e ready
                  kill -INT $srun
                  status wait $srun
                }
                interrupt --disable-status 'echo caught; exit 0'
                interrupt --quit-on-interrupt ''
                """));
    }

    @Test
    void aLostSupervisorIsAnErrorAndNotAHang() {
        Sandbox.Result result = cluster.run("srun -w n1 sh -c 'kill -KILL $PPID; sleep 600'");
        assertEquals(1, result.status(), result::toString);
        assertTrue(result.err().contains("srun: error: n1: task 0: "), result::toString);
    }

    @Test
    void aResizedWindowReachesTheTask() {
        assumeTrue(Sandbox.hasProgram("script"), "needs script on PATH");
        assertEquals("= 40 97", cluster.output("""
                cat >session.sh <<'END'
                stty rows 31 cols 97
                (until [ -e ready ]; do sleep 0.05; done; stty rows 40 </dev/tty) &
                srun --pty sh -c 'trap "echo = \\$(stty size); exit" WINCH; touch ready; while :; do sleep 0.05; done'
                touch finished
                END
                eventually test -e finished | script -qc 'sh session.sh' /dev/null | tr -d '\\r' | grep -o '= .*'
                """));
    }
}
