package sluice.app.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Sandbox;

/** What a machine does to a cluster. The home is in a /var/tmp of the test's own. */
@Execution(ExecutionMode.SAME_THREAD)
class MachineFaultsIT {
    private static final String HOME = "export SLUICE_HOME=/var/tmp/home PATH=/var/tmp/home/bin:$PATH\n";

    private static MountedCluster cluster;

    @BeforeAll
    static void start() {
        assumeTrue(
                !Sandbox.DIST.startsWith("/var/tmp")
                        && !System.getProperty("java.io.tmpdir").startsWith("/var/tmp"),
                "a /var/tmp of its own would hide this build");
        cluster = new MountedCluster();
        cluster.output(HOME + "mount -n -t tmpfs none /var/tmp; sluice up --config \"$TESTBED\"");
    }

    @AfterAll
    static void stop() {
        if (cluster == null) return;
        try (var _ = cluster) {
            cluster.output(HOME + "scancel --me; eventually prints '' squeue -h; sluice down");
        }
    }

    /** As after a power cut, the claim of one job never reached the disk. Only the boot id shows that it may have run. */
    @Test
    void afterARebootAFinishedJobKeepsItsCodeAndNoInterruptedAttemptRunsAgain() {
        assertEquals("""
                done|FAILED|5:0
                again|COMPLETED|0:0
                unrecorded|NODE_FAIL|1:0
                held|PENDING|0:0
                again 0, again 1, done 0, unrecorded 0""", cluster.output(HOME + """
                work='echo $SLURM_JOB_NAME ${SLURM_RESTART_COUNT:-0} >>ran; echo $PPID $$ >pids.$SLURM_JOB_NAME
                  until [ -e go.$SLURM_JOB_NAME ]; do sleep 0.05; done'
                done=$(submit -J done --wrap "$work; exit 5") again=$(submit -J again --requeue --wrap "$work")
                unrecorded=$(submit -J unrecorded --no-requeue --wrap "$work") held=$(submit -J held -H --wrap true)
                for name in done again unrecorded; do eventually test -s pids.$name; done
                kill -9 "$(<"$SLUICE_HOME/sluice.pid")"
                ended() { ! ps -o stat= -p "$(cut -d' ' -f1 pids.done)" | grep -qv Z; }
                touch go.done; eventually ended
                kill -9 $(cat pids.again pids.unrecorded)
                rm "$SLUICE_HOME/spool/claims/$unrecorded".*
                cat /proc/sys/kernel/random/uuid >boot_id; mount -n --bind boot_id /proc/sys/kernel/random/boot_id

                touch go.again go.unrecorded; sluice up >&2
                for job in $done $again $unrecorded; do await_end "$job"; done
                sacct -nPX -j "$done,$again,$unrecorded,$held" -o JobName,State,ExitCode
                sort ran | paste -sd, | sed 's/,/, /g'"""));
    }

    /** The pages are sound here, so the damage shows only once the file is open and the jobs are being loaded. */
    @Test
    void aDatabaseWithADamagedJobIsRefusedAndLeftAsItWas() {
        assertEquals("is damaged\nexit 1\nprecious-name", cluster.output(HOME + """
                job=$(submit -H -J precious-name --wrap true); sluice down >&2
                database=$SLUICE_HOME/state/sluice.db
                cp "$database" sound; LC_ALL=C sed -i s/precious-name/precious-nome/g "$database"; cp "$database" damaged
                (set +e; status sluice up 2>&1) | grep -o -e 'is damaged' -e '^exit.*'
                cmp "$database" damaged; test ! -s "$database-wal"
                cp sound "$database"; sluice up >&2; squeue -h -j "$job" -o %j"""));
    }

    @Test
    void systemdTmpfilesTakesNothingFromARunningClusterAndNoStateFromAStoppedOne() {
        assumeTrue(Sandbox.hasProgram("systemd-tmpfiles"), "needs systemd-tmpfiles");
        assertEquals("the build was cleared\nPENDING\ntestbed", cluster.output(HOME + """
                echo 'e /var/tmp - - - 0' >all-is-old.conf
                clean() { touch /var/tmp/other; systemd-tmpfiles --clean "$PWD/all-is-old.conf"; test ! -e /var/tmp/other; }
                held=$(submit -H --wrap true)
                clean; sbatch -QW --wrap 'srun true'
                sluice down >&2
                clean; test -e "$SLUICE_HOME/bin/sbatch" || echo the build was cleared
                hash -r; sluice up >&2; hash -r
                squeue -h -j "$held" -o %T; scontrol show config | awk '$1 == "ClusterName" { print $3 }'"""));
    }
}
