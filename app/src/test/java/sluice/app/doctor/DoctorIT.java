package sluice.app.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

class DoctorIT {
    @Test
    void whatTheDoctorSaysIsEnforcedEndsAJobAsOutOfMemory() {
        try (var cluster = TestCluster.notStarted()) {
            String before = cluster.output("sluice doctor");
            assertTrue(before.contains("It is not running") && before.contains("0 problems"), before);
            assertFalse(Files.exists(cluster.home()));

            cluster.up();
            cluster.output("echo 'head -c 400M /dev/zero | tail | sleep 300' >sampled");
            cluster.output("echo 'head -c 400M /dev/zero | tail >/dev/null' >cgroup");
            String hog = before.matches("(?s).*memory +Enforced by cgroup.*") ? "cgroup" : "sampled";
            Sandbox.Result srun = cluster.run("srun -Q --mem=40 sh " + hog);
            assertEquals(1, srun.status());
            assertTrue(srun.err().contains(": task 0: Out Of Memory"), srun.err());
            assertEquals(
                    1,
                    cluster.run("sbatch -Q -W --mem=200 -o log --wrap 'srun --mem=40 sh " + hog + "'")
                            .status());
            assertEquals("""
                    1|OUT_OF_MEMORY|0:125
                    1.0|OUT_OF_MEMORY|0:125
                    2|OUT_OF_MEMORY|0:125
                    2.batch|FAILED|1:0
                    2.0|OUT_OF_MEMORY|0:125""", cluster.output("sacct -nP -o jobid,state,exitcode"));
            assertTrue(cluster.output("sacct -nXP -j 2 -o systemcomment").contains("its limit was 40 MiB"));

            Sandbox.Result after =
                    cluster.run("scontrol update NodeName=$(sinfo -ho %N) State=DRAIN Reason=fan; sluice doctor");
            assertEquals(1, after.status());
            assertTrue(after.out().contains("drained (fan)") && after.out().contains("that it names"), after.out());
        }
    }
}
