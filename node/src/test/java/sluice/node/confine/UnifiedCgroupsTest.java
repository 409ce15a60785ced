package sluice.node.confine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.node.hardware.SystemFiles;
import sluice.node.protocol.Cell;

/** What is written to a made-up cgroup v2 tree, in which the daemon is a systemd service. */
class UnifiedCgroupsTest extends MadeUpMachine {
    private static final String OWN = "sys/fs/cgroup/system.slice/sluice.service/";
    private static final long MIB = 1 << 20;

    @BeforeEach
    void beADelegatedService() throws IOException {
        write("proc/self/cgroup", "0::/system.slice/sluice.service\n");
        write(
                "proc/self/mountinfo",
                "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
        write(OWN + "cgroup.type", "domain\n");
        write(OWN + "cgroup.controllers", "cpuset cpu memory pids\n");
        write(OWN + "cgroup.procs", "70\n71\n");
        process(70, 1, "java\0-cp\0lib\0sluice.app.Main\0daemon\0");
        process(71, 70, "sleep\0");
    }

    @Test
    void theDaemonMovesAsideAndAStepGetsItsLimitsBeneathItsJobs() throws IOException {
        config = config.withConfinement(
                config.confinement().withAllowedRamPercent(150).withAllowedSwapPercent(10));
        Cell cell = step(7, 0, share(2, 4, 200), share(1, 2, 100), 1, "").cell();
        Path step = Path.of(cell.groups().folders().getFirst());
        Path job = step.getParent();
        assertEquals(root.resolve(OWN), job.getParent());
        assertEquals("71", read(root.resolve(OWN), "sluice-daemon/cgroup.procs"));
        assertEquals("+memory", read(root.resolve(OWN), "cgroup.subtree_control"));
        assertEquals("+memory", read(job, "cgroup.subtree_control"));
        assertEquals(List.of(300 * MIB + "", 20 * MIB + "", "0,4,1,5"), limitsOf(job));
        assertEquals(List.of(150 * MIB + "", 10 * MIB + "", "0,4"), limitsOf(step));
        assertEquals(List.of(step + "/cgroup.procs"), cell.groups().entrances());
        assertEquals(step + "/memory.events", cell.memory().eventsFile());
        assertEquals(step + "/cgroup.freeze", cell.groups().freezer().file());
        assertEquals(0, cell.memory().sampledLimitBytes());
    }

    @Test
    void aDaemonThatStartsInTheLeafUsesTheCgroupAroundIt() throws IOException {
        write("proc/self/cgroup", "0::/system.slice/sluice.service/sluice-daemon\n");
        write(OWN + "sluice-daemon/cgroup.procs", "70\n");
        assertEquals(
                root.resolve(OWN), hierarchies().homes().get(Control.MEMORY).folder());
    }

    @Test
    void anotherProgramInOurCgroupIsNotMovedAndMemoryIsSampledInstead() throws IOException {
        write(OWN + "cgroup.procs", "60\n70\n");
        process(60, 1, "bash\0");
        assertTrue(hierarchies().obstacles().get(Control.MEMORY).contains("other programs, such as process 60"));
        Cell cell = batch(7, share(1, 2, 100)).cell();
        assertEquals(100 * MIB, cell.memory().sampledLimitBytes());
        assertEquals(List.of(0, 4), cell.bindings().getFirst().cpus());
        assertFalse(Files.exists(root.resolve(OWN + "sluice-daemon")));
    }

    @Test
    void eachControllerIsJudgedOnItsOwn() throws IOException {
        write(OWN + "cgroup.controllers", "memory pids\n");
        write("proc/self/uid_map", "         0     100000      65536\n");
        assertEquals(
                List.of(Control.MEMORY, Control.FREEZER),
                List.copyOf(hierarchies().homes().keySet()));
        write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup2 rw\n");
        assertTrue(hierarchies().obstacles().get(Control.MEMORY).endsWith("is mounted read-only"));
    }

    @Test
    void aJobThatIsHeldToNothingGetsNoCgroup() throws IOException {
        config = config.withDetected(true);
        assertEquals(Cell.Groups.NONE, batch(7, share(1, 1, 0)).cell().groups());
    }

    private Hierarchies hierarchies() {
        return Hierarchies.of(new SystemFiles(root), "self");
    }

    private void process(int pid, int parent, String command) throws IOException {
        write("proc/" + pid + "/cmdline", command);
        write("proc/" + pid + "/status", "PPid:\t" + parent + "\n");
    }

    private static List<String> limitsOf(Path cgroup) throws IOException {
        return List.of(read(cgroup, "memory.max"), read(cgroup, "memory.swap.max"), read(cgroup, "cpuset.cpus"));
    }

    private static String read(Path cgroup, String file) throws IOException {
        return Files.readString(cgroup.resolve(file));
    }
}
