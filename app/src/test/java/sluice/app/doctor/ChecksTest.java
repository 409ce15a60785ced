package sluice.app.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.app.doctor.Diagnosis.Level.OK;
import static sluice.app.doctor.Diagnosis.Level.PROBLEM;
import static sluice.app.doctor.Diagnosis.Level.WARNING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.config.Device;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.node.confine.Rule;
import sluice.node.hardware.SystemFiles;

class ChecksTest {
    @TempDir
    Path root;

    @Test
    void aHomeOnNfsOrOnAFullDiskIsAProblemAndOneOnTmpfsAWarning() {
        assertEquals(List.of(OK), levels(HomeCheck.of(root, "ext4", 9000)));
        assertEquals(List.of(PROBLEM), levels(HomeCheck.of(root, "nfs4", 9000)));
        assertEquals(List.of(WARNING, WARNING), levels(HomeCheck.of(root, "tmpfs", 200)));
        assertEquals(List.of(OK, PROBLEM), levels(HomeCheck.of(root, "xfs", 3)));
    }

    @Test
    void nodesOutOfServiceAreAProblemOnlyIfNoneIsLeft() {
        List<String> troubled =
                List.of("n1|drained|fan", "n2|drained|fan", "n2|drained|fan", "n3|down*|Not responding");
        List<Diagnosis> found = ClusterCheck.nodes(troubled);
        assertEquals(List.of(PROBLEM, WARNING, WARNING), levels(found));
        assertEquals("n[1-2]: drained (fan).", found.get(1).text());
        assertTrue(found.get(2).text().startsWith("n3: not responding"));
        assertEquals(List.of(OK, WARNING), levels(ClusterCheck.nodes(List.of("n1|idle~|none", "n2|idle*|none"))));
    }

    @Test
    void aFallbackIsNamedWithItsCauseButWhatIsNotConfiguredIsNotAmiss() throws IOException {
        write("proc/self/cgroup", "0::/\n");
        write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup2 rw\n");
        write("sys/fs/cgroup/cgroup.controllers", "memory\n");
        List<Diagnosis> found = new ConfinementCheck(files(), "self", EnumSet.allOf(Rule.class)).all(true);
        assertEquals(List.of(OK, WARNING, WARNING, WARNING, OK), levels(found));
        assertTrue(found.get(1).text().matches("Sampled: .* is mounted read-only\\."));
        assertEquals(List.of(OK, OK, OK, OK), levels(new ConfinementCheck(files(), "self", Set.of()).all(false)));
    }

    @Test
    void lowLimitsAndAUserServiceThatDoesNotLingerAreNamed() throws IOException {
        write("run/systemd/system", "");
        write("proc/7/limits", "Max processes   9000  9000  processes\nMax open files  1024  2048  files\n");
        write("proc/7/cgroup", "0::/user.slice/user@0.service/app.slice/sluice.service\n");
        write("sys/fs/cgroup/user.slice/pids.max", "512\n");
        List<Diagnosis> found = new ProcessCheck(files(), "7").all();
        assertEquals(List.of(WARNING, WARNING, WARNING), levels(found));
        assertTrue(found.get(0).text().contains("2048 files")
                && found.get(1).text().contains("512 processes"));
        assertTrue(found.get(2).remedy().contains("loginctl enable-linger root"));
        write("var/lib/systemd/linger/root", "");
        assertEquals(OK, new ProcessCheck(files(), "7").all().getLast().level());
    }

    @Test
    void aCardWithoutItsDriverAndADeviceFileThatIsMissingAreNamed() throws IOException {
        write("sys/bus/pci/devices/0000:07:00.0/vendor", "0x10de\n");
        write("sys/bus/pci/devices/0000:07:00.0/class", "0x030200\n");
        NodeConfig node = NodeConfig.local("n1", 1, 1)
                .withGres(Gres.parseList("gpu:1"))
                .withDevices(List.of(new Device("gpu", null, List.of("/dev/nvidia0"))));
        List<Diagnosis> found = DeviceCheck.of(files(), List.of(), List.of(node));
        assertEquals(List.of(WARNING, WARNING), levels(found));
        assertTrue(found.getLast().text().startsWith("gres.conf names /dev/nvidia0"));
    }

    @Test
    void anotherSlurmIsAmissOnlyIfItComesFirst() throws IOException {
        write("slurm/sbatch", "");
        write("ours/sluice-client", "");
        Files.createSymbolicLink(root.resolve("ours/sbatch"), Path.of("sluice-client"));
        assertEquals(
                WARNING,
                SoftwareCheck.commands(root + "/slurm:" + root + "/ours").level());
        assertEquals(
                OK, SoftwareCheck.commands(root + "/ours:" + root + "/slurm").level());
    }

    private SystemFiles files() {
        return new SystemFiles(root);
    }

    private static List<Diagnosis.Level> levels(List<Diagnosis> found) {
        return found.stream().map(Diagnosis::level).toList();
    }

    private void write(String path, String content) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        assertTrue(Files.writeString(root.resolve(path), content).toFile().setExecutable(true));
    }
}
