package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each hook logs its run, and then obeys files that are named for the job. */
class NodeHooksIT {
    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.notStarted();
        cluster.output("""
                cat >hook <<END
                #!/bin/sh
                cd '$PWD'
                what=\\$SLURM_JOB_NAME.\\$SLURM_SCRIPT_CONTEXT
                echo "\\$SLURM_SCRIPT_CONTEXT \\$SLURMD_NODENAME \\${SECRET-unset} \\${SLURM_JOB_EXIT_CODE2-}" >>\\$SLURM_JOB_NAME.log
                while [ -e \\$what.hold ]; do sleep 0.02; done
                if [ -e \\$what.fail ]; then echo "the disk is full"; exit 4; fi
                END
                cat >health <<END
                #!/bin/sh
                if rm '$PWD'/\\$SLURMD_NODENAME.sick; then scontrol update NodeName=\\$SLURMD_NODENAME State=DRAIN Reason=sick; fi
                END
                printf '#!/bin/sh\\necho "export SEEN=$SLURM_SCRIPT_CONTEXT"\\n' >task
                chmod +x hook health task
                cat "$TESTBED" - >slurm.conf <<END
                Prolog=$PWD/hook
                Epilog=$PWD/hoo?
                HealthCheckProgram=$PWD/health
                HealthCheckInterval=1
                TaskProlog=$PWD/task
                JobFileAppend=1
                KillOnBadExit=1
                END
                SECRET=1 sluice up --config slurm.conf
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void srunWaitsInSilenceForThePrologAndNoHookIsListed() {
        assertEquals("""
                2
                epilog_slurmd n1 unset 0:0
                epilog_slurmd n2 unset 0:0
                prolog_slurmd n1 unset
                prolog_slurmd n2 unset
                quiet
                quiet""", cluster.output("""
                SECRET=1 srun -J quiet -w n[1-2] sh -c '[ $SLURM_PROCID = 1 ] || grep -c prolog quiet.log' 2>&1
                eventually prints '' squeue -h -n quiet
                sort quiet.log | sed 's/ $//'
                sacct -nP --name quiet -o jobname
                """));
    }

    @Test
    void aJobIsCompletingUntilItsEpilogEndsThroughACrash() {
        cluster.output("""
                touch slow.epilog_slurmd.hold
                sbatch -J slow -w n1 --wrap 'exit 3'
                eventually grep -q epilog slow.log
                """);
        cluster.crashAndRestart();
        assertEquals("COMPLETING\nprolog_slurmd n1 unset \nepilog_slurmd n1 unset 3:0", cluster.output("""
                squeue -h -n slow -o %T
                rm slow.epilog_slurmd.hold
                eventually prints FAILED sacct -nPX --name slow -o state
                cat slow.log
                """));
    }

    @Test
    void aFailedPrologDrainsTheNodeHoldsTheJobAndIsLogged() {
        assertEquals("drained Prolog error: exit status 4\nran", cluster.output("""
                touch bad.prolog_slurmd.fail
                job=$(sbatch --parsable -J bad -w n3 -o bad.out --wrap 'echo ran')
                eventually prints 'job requeued in held state' squeue -h -j $job -o %r
                sinfo -hN -p main -n n3 -o '%T %E' | cut -d, -f1
                eventually grep -q 'the disk is full' "$SLUICE_HOME/sluice.log"
                rm bad.prolog_slurmd.fail
                scontrol update NodeName=n3 State=RESUME
                scontrol release $job
                sluice wait $job >/dev/null
                cat bad.out
                """));
    }

    @Test
    void srunDoesNotWaitForTheEpilog() {
        assertEquals("COMPLETING", cluster.output("""
                touch lingers.epilog_slurmd.hold
                srun -J lingers -w n2 true
                squeue -h -n lingers -o %T
                rm lingers.epilog_slurmd.hold
                """));
    }

    @Test
    void srunSaysThatItsPrologFailed() {
        String said = cluster.output("""
                touch sunk.prolog_slurmd.fail
                scontrol create NodeName=sunk RealMemory=4000 NodeAddr=127.0.0.1
                srun -J sunk -w sunk true 2>&1 || echo failed
                """);
        assertTrue(said.matches("(?s).*Prolog[^\\n]*exit status 4.*failed"), said);
    }

    @Test
    void aUsersLongTextFailsNoHookAndSoDrainsNoNode() {
        assertEquals("COMPLETED", cluster.output("""
                printf '#!/bin/sh\\n#SBATCH --comment=%s\\n' "$(printf '€%.0s' {1..60000})" | sbatch -Q -J wordy -w n2
                eventually prints COMPLETED sacct -nPX --name wordy -o state
                sinfo -hR -n n2
                sacct -nPX --name wordy -o state
                """));
    }

    @Test
    void theSitesTaskPrologSetsATasksVariables() {
        assertEquals("prolog_task", cluster.output("srun -w n1 printenv SEEN"));
    }

    @Test
    void aHealthCheckDrainsItsNodeWithScontrol() {
        cluster.output("touch n4.sick; eventually prints sick sinfo -hN -p main -n n4 -o %E");
    }

    @Test
    void theSitesDefaultsHoldUnlessAnOptionSaysOtherwise() {
        assertEquals("one\ntwo\nthree\nstopped", cluster.output("""
                for word in one two; do sbatch -QW -w n1 -o kept --wrap "echo $word"; done
                cat kept
                sbatch -QW -w n1 -o kept --open-mode=truncate --wrap 'echo three'
                cat kept
                srun -n2 -w n1 sh -c '[ $SLURM_PROCID = 0 ] && exec sleep 600' 2>/dev/null || echo stopped
                """));
    }
}
