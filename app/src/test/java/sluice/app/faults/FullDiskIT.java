package sluice.app.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The home, with the store and the log, is on one small tmpfs, and the spool on another. */
@Execution(ExecutionMode.SAME_THREAD)
class FullDiskIT {
    private static final String HELPERS = """
            cd "$(mktemp -d -p .)"
            fill() { ! cat /dev/zero >>"$1/filler" 2>/dev/null; }
            gated='touch begun.$SLURM_JOB_ID; until [ -e go ]; do sleep 0.05; done'
            begun() { eventually test -e "begun.$1"; }
            said() { "$@" 2>&1 | sed "s,$SLUICE_HOME,HOME,"; }
            outcome() { await_end "$1"; sacct -nPX -j "$1" -o State,ExitCode; }
            """;

    private static MountedCluster cluster;

    @BeforeAll
    static void start() {
        cluster = new MountedCluster();
        cluster.output("""
                build=$(du -sm "$(dirname "$(command -v sluice)")/.." | cut -f1)
                mkdir "$SLUICE_HOME"; mount -n -t tmpfs -o size=$((build + 8))m,mode=700 none "$SLUICE_HOME"
                touch "$SLUICE_HOME/control.lock"
                mkdir "$SLUICE_HOME/spool"; mount -n -t tmpfs -o size=1m,mode=700 none "$SLUICE_HOME/spool"
                printf '%s\\n' 'NodeName=n1 NodeAddr=127.0.0.1 CPUs=2' 'PartitionName=main Nodes=n1 Default=YES' >slurm.conf
                sluice up --config slurm.conf""");
    }

    @AfterAll
    static void stop() {
        if (cluster != null) cluster.close();
    }

    @Test
    void aFullStoreRefusesNewJobsButCancelsAndEndsOldOnesAndLosesNothingOnceEvenThatFails() {
        assertEquals("""
                sbatch: error: The disk that holds HOME/state/sluice.db is full. \
                No job was submitted. Free some space, and try again.
                CANCELLED
                The disk that holds HOME/state/sluice.db is full. Nothing was changed.
                RUNNING PENDING
                RUNNING PENDING
                FAILED|7:0
                COMPLETED|0:0
                ran
                3 jobs
                1 complaint""", cluster.output(HELPERS + """
                culprit=$(submit --wrap "$gated") kept=$(submit --wrap "$gated; touch ended; exit 7")
                next=$(submit -d "afterany:$kept" --wrap 'echo ran >>ran')
                begun "$culprit"; begun "$kept"
                fill "$SLUICE_HOME"
                said sbatch --wrap 'echo refused >>ran'
                scancel "$culprit"; outcome "$culprit" | cut -d' ' -f1

                noise() { head -c 45k /dev/urandom | base64 -w0 | cut -c "1-$1"; }
                for size in 60000 1000; do
                  while scontrol update "JobId=$next" "Comment=$(noise $size)" 2>refusal; do :; done
                done
                said cat refusal | grep -o 'The disk.*changed\\.'
                touch go; eventually test -e ended
                echo $(squeue -h -S i -o %T)
                echo $(sacct -nPX -j "$kept,$next" -o State)

                rm "$SLUICE_HOME/filler"
                outcome "$kept"; outcome "$next"; cat ran
                echo "$(sacct -nPX -o WorkDir | grep -c "$PWD") jobs"
                echo "$(grep -c 'ERROR.* is full' "$SLUICE_HOME/sluice.log") complaint"
                sbatch -QW --wrap true"""));
    }

    /** The exit record of a hundred tasks takes more than the block that their claim was given. */
    @Test
    void aFullSpoolDrainsItsNodeUntilThereIsRoomAndFailsNoJob() {
        assertEquals("""
                The spool cannot be written: No space left on device
                FAILED|9:0
                9 pending
                10 COMPLETED
                10 ran, 10 different
                idle""", cluster.output(HELPERS + """
                mkfifo gate; exec 3<>gate
                wide=$(submit --wrap "srun -O -n100 -o /dev/null sh -c 'echo >>tasks; read -r _ <gate; exit 9'")
                eventually prints 100 grep -c '' tasks
                fill "$SLUICE_HOME/spool"
                array=$(submit --no-requeue -a 1-10 --wrap 'echo $SLURM_ARRAY_TASK_ID >>ran')
                eventually prints draining sinfo -h -o %T; sinfo -h -o %E
                seq 100 >&3; outcome "$wide"
                echo "$(squeue -hr -t PD | wc -l) pending"
                rm "$SLUICE_HOME/spool/filler"
                await_end "$array"; sacct -nPX -j "$array" -o State | uniq -c | xargs
                echo "$(wc -l <ran) ran, $(sort -u ran | wc -l) different"
                sinfo -h -o %T"""));
    }

    @Test
    void anExitCodeIsKeptWhenEverythingIsFullAndNoDaemonRuns() {
        assertEquals("sluice: error: The disk that holds HOME is full.\nFAILED|7:0", cluster.output(HELPERS + """
                job=$(submit --no-requeue --wrap 'echo $PPID >supervisor;'"$gated; exit 7"); begun "$job"
                kill -9 "$(<"$SLUICE_HOME/sluice.pid")"; fill "$SLUICE_HOME/spool"; fill "$SLUICE_HOME"
                ended() { ! ps -o stat= -p "$(<supervisor)" | grep -qv Z; }
                touch go; eventually ended
                said sluice up | grep -o '.*is full\\.'
                rm "$SLUICE_HOME/filler" "$SLUICE_HOME/spool/filler"; sluice up >/dev/null
                outcome "$job\""""));
    }
}
