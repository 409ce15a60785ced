package sluice.app.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.TestCluster;

/** Sluice's own processes are killed or stopped, and jobs and callers misbehave, all on one daemon. */
@Execution(ExecutionMode.SAME_THREAD)
class ProcessFaultsIT {
    private static final String HELPERS = """
            set -e; cd "$(mktemp -d -p .)"
            daemon=$(<"$SLUICE_HOME/sluice.pid")
            launcher() { ps -o pid=,args= --ppid "$daemon" | awk '/sluice-supervisor/ { print $1 }'; }
            gated='echo $PPID >supervisor.$SLURM_JOB_ID; until [ -e go ]; do sleep 0.05; done'
            supervisor() { eventually test -s "supervisor.$1" && cat "supervisor.$1"; }
            outcome() { await_end "$1"; sacct -nPX -j "$1" -o State,ExitCode | sed 's/ by [0-9]*//'; }
            alive() { ps -o stat= -p "$1" | grep -cv Z || true; }
            """;

    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void anSbatchThatMeetsAStoppedControllerMakesOneJobEvenIfThatControllerIsThenKilled() {
        assertEquals("continued\nkilled\ncontinued\nkilled", cluster.output(HELPERS + """
                connected() { ls -l "/proc/$1/fd" | grep -q socket; }
                try() {
                  kill -STOP "$daemon"
                  sbatch --parsable -J "$1" --wrap 'echo $SLURM_JOB_NAME >>ran' >id & client=$!
                  eventually connected $client
                  eval "$2"; wait $client; await_end "$(<id)"
                }
                try continued 'kill -CONT $daemon'
                try killed 'kill -9 $daemon; sluice up >&2'
                cat ran; sacct -nPX --name continued,killed -o JobName"""));
    }

    @Test
    void killingTheLauncherCostsNoJobAndKillingASupervisorOnlyItsOwnAttempt() {
        assertEquals("NODE_FAIL|1:0\nFAILED|3:0\nCOMPLETED|0:0\n0 1", cluster.output(HELPERS + """
                once=$(submit --no-requeue --wrap "$gated") bystander=$(submit --wrap "$gated; exit 3")
                again=$(submit --requeue --wrap 'echo ${SLURM_RESTART_COUNT:-0} >>attempts;'"$gated")
                supervisor "$bystander" >/dev/null
                kill -9 "$(supervisor "$once")" "$(supervisor "$again")" "$(launcher)"
                outcome "$once"; eventually prints 2 grep -c . attempts
                touch go; outcome "$bystander"; outcome "$again"; xargs <attempts"""));
    }

    @Test
    void aStoppedSupervisorOrLauncherWakesByItself() {
        assertEquals("CANCELLED|0:15\nFAILED|3:0\nCOMPLETED|0:0", cluster.output(HELPERS + """
                cancelled=$(submit --wrap "$gated; sleep 300") ending=$(submit --wrap "$gated; exit 3")
                kill -STOP "$(supervisor "$cancelled")" "$(supervisor "$ending")" "$(launcher)"
                scancel "$cancelled"; touch go; later=$(submit --wrap true)
                await_end "$cancelled"; sacct -nP -j "$cancelled.batch" -o State,ExitCode
                outcome "$ending"; outcome "$later\""""));
    }

    @Test
    void jobsThatForkAwayIgnoreSigtermFloodOrDeleteTheirDirectoryEndAndLeaveNothing() {
        assertEquals("FAILED|4:0\nCOMPLETED|0:0\n0 alive", cluster.output(HELPERS + """
                stray='trap "" TERM; echo $$ >>pids; exec sleep 300'
                stubborn=$(submit --wrap "(env -i setsid sh -c '$stray' &); $stray")
                srun -J flood sh -c 'echo $$ >>pids; trap "" TERM; exec yes' 2>/dev/null | sleep 300 &
                reader=$!
                mkdir doomed; homeless=$(submit -D doomed --wrap 'rm -r "$PWD"; echo into the void; exit 4')
                eventually prints 3 grep -c . pids
                outcome "$homeless"; outcome "$(submit --wrap true)"
                scancel "$stubborn"; scancel --name flood
                kill $reader; eventually prints '' squeue -h
                echo "$(alive "$(paste -sd, pids)") alive\""""));
    }

    /** The daemon is stopped until all have been started, so that they really come at once. */
    @Test
    void fiveHundredClientsAtOnceAreAllServed() {
        assertEquals("500 answers, 400 ids, 400 jobs", cluster.output(HELPERS + """
                kill -STOP "$daemon"
                for n in {1..400}; do { sbatch --parsable -H -J crowd --wrap true >>ids && echo >>answers; } & done
                for n in {1..100}; do { sinfo >/dev/null && echo >>answers; } & done
                kill -CONT "$daemon"; wait
                echo "$(wc -l <answers) answers, $(sort -u ids | wc -l) ids, $(squeue -h -n crowd | wc -l) jobs"
                scancel --name crowd"""));
    }
}
