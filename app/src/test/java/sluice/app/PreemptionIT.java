package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Real processes under preemption and time-slicing. The rules themselves are tested in the core. */
class PreemptionIT {
    @Test
    void jobsReallyTakeTurnsAndAPreemptedOneIsWarnedStoppedAndRunAgain() {
        try (var cluster = TestCluster.notStarted()) {
            assertEquals("""
                    only the second works
                    only the first works
                    PREEMPTED COMPLETED
                    warned
                    CANCELLED DUE TO PREEMPTION
                    attempt 1""", cluster.output("""
                    cat >slurm.conf <<END
                    PreemptType=preempt/partition_prio
                    PreemptMode=REQUEUE,GANG
                    PreemptParameters=send_user_signal
                    SchedulerTimeSlice=5
                    NodeName=n[1-2] NodeAddr=127.0.0.1 CPUs=1 RealMemory=1000
                    PartitionName=gang Nodes=n1 OverSubscribe=FORCE:2 Default=YES
                    PartitionName=low Nodes=n2 GraceTime=2
                    PartitionName=high Nodes=n2 PriorityTier=2
                    END
                    sluice up --config slurm.conf >/dev/null
                    low=$(submit -p low --signal=B:USR1 -o low.out --open-mode=append --wrap '
                      [ "$SLURM_RESTART_COUNT" ] && exec echo "attempt $SLURM_RESTART_COUNT"
                      trap "echo warned" USR1; touch trapped; while :; do sleep 300 & wait; done')
                    # The work is done by a process that has left the job's session.
                    worker() { submit --wrap "setsid -w sh -c 'while :; do echo >>$1; sleep 0.05; done'"; }
                    worker first >/dev/null
                    eventually test -e first -a -e trapped
                    worker second >/dev/null
                    sbatch -Q -p high --wrap true
                    grown() { (($(wc -l <"$1") >= $2)); }
                    works_alone() {
                      local idle=$(wc -l <"$2") goal=$(($(wc -l <"$1") + 10))
                      PATIENCE=2 eventually grown "$1" "$goal" && (($(wc -l <"$2") == idle))
                    }
                    eventually test -e second
                    eventually works_alone second first && echo only the second works
                    eventually works_alone first second && echo only the first works
                    await_state "$low" COMPLETED
                    sacct -nXDP -j "$low" -o State | xargs
                    sed -E 's/.*(CANCELLED) AT [^ ]+(.*) [*]{3}/\\1\\2/' low.out
                    """));
        }
    }
}
