package sluice.app.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;

class MachineTest {
    @TempDir
    Path root;

    @BeforeEach
    void aPlainMachine() throws IOException {
        write("proc/sys/kernel/hostname", "gpu7.example.org\n");
        write("etc/hosts", "127.0.1.1\tgpu7.example.org gpu7\n");
        write("proc/meminfo", "MemTotal:       16777216 kB\nMemFree:         1024 kB\n");
    }

    @Test
    void aHostWhoseNameMayNotResolveIsCalledLocalhost() throws IOException {
        write("etc/hosts", "127.0.0.1 localhost # gpu7\n10.0.0.7 gpu7.example.org\n");
        assertEquals("localhost", detect().name());
        write("etc/nsswitch.conf", "hosts: files myhostname dns\n");
        assertEquals("gpu7", detect().name());
    }

    @Test
    void aMachineWithoutLimitsOrGpusIsWhatProcSays() {
        assertEquals(NodeConfig.local("gpu7", 8, 16_384), detect());
    }

    @Test
    void theTightestMemoryLimitAboveOurCgroupCounts() throws IOException {
        write("proc/self/cgroup", "0::/user.slice/session.scope\n");
        write("sys/fs/cgroup/user.slice/session.scope/memory.max", "max\n");
        write("sys/fs/cgroup/user.slice/memory.max", "2147483648\n");
        assertEquals(2048, detect().memoryMiB());
    }

    @Test
    void aContainerOnCgroupV1HasItsLimitAtTheMount() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
        assertEquals(1024, detect().memoryMiB());
    }

    @Test
    void nvidiaGpusAreTypedByModelAndCountOnlyWithADevice() throws IOException {
        nvidia(0, "NVIDIA A100-SXM4-40GB");
        nvidia(1, "NVIDIA A100-SXM4-40GB");
        nvidia(2, "NVIDIA GeForce RTX 4090");
        nvidia(3, "Tesla V100-PCIE-16GB");
        Files.delete(root.resolve("dev/nvidia3"));
        write("dev/nvidiactl", "");
        assertEquals(Gres.parseList("gpu:a100:2,gpu:rtx4090:1"), detect().gres());
    }

    @Test
    void interleavedModelsLoseTheirTypesRatherThanTheirOrder() throws IOException {
        nvidia(0, "Tesla T4");
        nvidia(1, "NVIDIA L40S");
        nvidia(2, "Tesla T4");
        assertEquals(Gres.parseList("gpu:3"), detect().gres());
    }

    @Test
    void amdGpusAreTheTopologyNodesThatCompute() throws IOException {
        String nodes = "sys/class/kfd/kfd/topology/nodes/";
        write(nodes + "0/properties", "cpu_cores_count 64\nsimd_count 0\ndrm_render_minor 0\n");
        write(nodes + "1/properties", "simd_count 440\ngfx_target_version 90010\ndrm_render_minor 128\n");
        write(nodes + "2/properties", "simd_count 440\ngfx_target_version 90010\ndrm_render_minor 129\n");
        write("dev/kfd", "");
        write("dev/dri/renderD128", "");
        assertEquals(Gres.parseList("gpu:gfx90a:1"), detect().gres());
    }

    @Test
    void itHostsTheNodesThatAreLoopbackOrNamedAfterIt() {
        Predicate<NodeConfig> hosts = new Machine(root, 8).hosts();
        NodeConfig remote = NodeConfig.local("n1", 1, 1).withAddress("n1");
        assertTrue(hosts.test(remote.withAddress("127.0.0.2")));
        assertTrue(hosts.test(remote.withHostname("GPU7")));
        assertFalse(hosts.test(remote.withHostname("gpu7.example.com")));
        assertFalse(hosts.test(remote));
    }

    private NodeConfig detect() {
        return new Machine(root, 8).detect();
    }

    private void nvidia(int minor, String model) throws IOException {
        write("dev/nvidia" + minor, "");
        write(
                "proc/driver/nvidia/gpus/0000:0" + (1 + minor) + ":00.0/information",
                "Model: \t\t " + model + "\nIRQ:   \t\t 71\nDevice Minor: \t " + minor + "\n");
    }

    private void write(String path, String content) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), content);
    }
}
