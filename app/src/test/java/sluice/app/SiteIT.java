package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a site's administrator sets up, on one cluster that is reconfigured for each. */
@Execution(ExecutionMode.SAME_THREAD)
class SiteIT {
    private static TestCluster cluster;

    /** {@code configure} reads further lines of slurm.conf, and {@code program} writes a hook. */
    private static final String HELPERS = """
            site=$SLUICE_HOME/site
            configure() { { cat "$site/base"; cat; } >"$site/slurm.conf"; scontrol reconfigure 2>&1; }
            program() { printf '#!/bin/sh\\ncd "%s"\\n%s\\n' "$PWD" "$2" >"$1"; chmod +x "$1"; }
            state() { sinfo -h -n "$1" -o %t; }
            """;

    @BeforeAll
    static void start() {
        cluster = TestCluster.notStarted();
        cluster.output(HELPERS + """
                mkdir -p -m 700 "$SLUICE_HOME"; mkdir "$site"
                printf 'NodeName=a NodeAddr=127.0.0.1\\nPartitionName=main Nodes=ALL Default=YES\\n' | tee "$site/base" >"$site/slurm.conf"
                SECRET=1 sluice up --config "$site/slurm.conf"
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aNodeComesAndGoesUnderItsJobAndABadFileChangesNothing() {
        assertEquals("""
                slurm_reconfigure error: slurm.conf:3:
                failed
                a,b
                a
                COMPLETED
                done on b""", cluster.output(HELPERS + """
                echo 'NodeName=b NodeAddr=127.0.0.1' | configure
                mkfifo gate
                srun -Q -J outlives -w b sh -c 'touch began; cat gate; echo done on $SLURMD_NODENAME' >said &
                eventually test -e began
                { echo 'NodeName=c CPUs=many' | configure || echo failed; } | sed -E "s|$site/(slurm.conf:[0-9]+:).*|\\1|"
                sinfo -h -o %N
                configure </dev/null
                sinfo -h -o %N
                : >gate
                wait
                eventually prints '' squeue -h
                sacct -nXP --name outlives -o state
                cat said
                """));
    }

    @Test
    void sighupReadsTheFilesAgainAndABadOneIsLogged() {
        assertEquals("a,hup", cluster.output(HELPERS + """
                configure </dev/null
                pid=$(cat "$SLUICE_HOME/sluice.pid")
                echo 'NodeName=hup NodeAddr=127.0.0.1' >>"$site/slurm.conf"
                kill -HUP $pid
                eventually prints a,hup sinfo -h -o %N
                echo 'NodeName=bad CPUs=many' >>"$site/slurm.conf"
                kill -HUP $pid
                eventually grep -q 'On SIGHUP: .*slurm.conf:4' "$SLUICE_HOME/sluice.log"
                sinfo -h -o %N
                configure </dev/null
                """));
    }

    @Test
    void aSleepingNodeIsWokenForItsJobAcrossACrash() {
        assertEquals("""
                idle~
                CONFIGURING alloc#
                ran
                resume c none
                1
                down~ ResumeTimeout reached
                failed c""", cluster.output(HELPERS + """
                program off true
                program failed 'echo failed $1 >failure'
                program on 'echo resume $(scontrol show hostnames $1) ${SECRET-none} >resumed; cp $SLURM_RESUME_FILE jobs
                    for _ in $(seq 600); do test -e booted && exit; sleep .1; done'
                power() {
                    printf '%s\\n' 'NodeName=c NodeAddr=127.0.0.1 State=CLOUD' SuspendTimeout=1 ResumeTimeout=$1 \\
                        SuspendProgram=$PWD/off ResumeProgram=$PWD/on ResumeFailProgram=$PWD/failed | configure
                }
                power 100
                state c
                srun -Q -w c echo ran >said 2>/dev/null &
                eventually test -s jobs
                cp resumed first
                kill -9 "$(cat "$SLUICE_HOME/sluice.pid")"
                sluice up >/dev/null
                echo $(squeue -h -o %T) $(state c)
                touch booted
                wait
                cat said first
                grep -c '"nodes_resume":"c"' jobs
                program on false
                power 1
                scontrol update NodeName=c State=POWER_DOWN
                eventually prints idle~ state c
                scontrol power up c
                eventually test -s failure
                sinfo -h -n c -o '%t %E'
                cat failure
                """));
    }

    @Test
    void theControllersHooksTellOfEachJobOnceAndItsNameForgesNothing() {
        assertEquals("""
                Name=x?JobId=9_JobState=COMPLETED JobState=FAILED Partition=main TimeLimit=7
                ExitCode=3:0
                prolog_slurmctld
                job
                epilog_slurmctld 3:0
                COMPLETED second a 0:0""", cluster.output(HELPERS + """
                program around 'echo $SLURM_SCRIPT_CONTEXT $SLURM_JOB_EXIT_CODE2 >>order'
                program ended 'echo $JOBSTATE $JOBNAME $NODES $EXITCODE >>ends'
                printf '%s\\n' JobCompType=jobcomp/filetxt JobCompLoc=$PWD/jobs.txt {Pro,Epi}logSlurmctld=$PWD/around | configure
                sbatch -QW -t 7 -J $'x\\nJobId=9 JobState=COMPLETED' --wrap 'echo job >>order; exit 3' || true
                eventually grep -q epilog order
                printf '%s\\n' JobCompType=jobcomp/script JobCompLoc=$PWD/ended | configure
                sbatch -QW -J second --wrap true
                eventually test -s ends
                eventually test -s jobs.txt
                grep -oE 'Name=x.*TimeLimit=7|\\bExitCode=[0-9:]+' jobs.txt
                cat order ends
                """));
    }
}
