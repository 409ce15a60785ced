package sluice.node.confine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.model.config.Device;
import sluice.model.gres.Gres;
import sluice.node.hardware.Gpus;
import sluice.node.hardware.SystemFiles;

/** On listings in the form that the drivers give. */
class GpuNumbersTest extends MadeUpMachine {
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";

    @Test
    void nvidiaGpusAreNumberedAlongTheBusWhateverTheirFilesAreCalled() throws IOException {
        nvidia("0000:07:00.0", 2);
        nvidia("0000:0f:00.0", 0);
        nvidia("0000:b7:00.0", 1);
        NodeGpus gpus = gpus("gpu:3");
        List<String> closed = gpus.filesBeside(List.of(1, 2));
        assertEquals(List.of("/dev/nvidia2"), closed);
        assertEquals("1,2", gpus.variables(List.of(1, 2), List.of()).get(CUDA));
        assertEquals("1", gpus.variables(List.of(2), closed).get(CUDA));
        assertEquals("PCI_BUS_ID", gpus.variables(List.of(2), closed).get("CUDA_DEVICE_ORDER"));
    }

    @Test
    void aGpuThatGresConfLeavesOutStillCountsForTheRuntime() throws IOException {
        for (int minor = 0; minor < 3; minor++) nvidia("0000:0" + minor + ":00.0", minor);
        node = node.withDevices(List.of(device(null, "/dev/nvidia1"), device(null, "/dev/nvidia2")));
        NodeGpus gpus = gpus("gpu:2");
        assertEquals("2", gpus.variables(List.of(1), List.of()).get(CUDA));
        assertEquals(
                "1", gpus.variables(List.of(1), gpus.filesBeside(List.of(1))).get(CUDA));
    }

    @Test
    void numbersFollowTheTypesOfTheNodesGresAndSlicesKeepTheirCommonFile() {
        node = node.withDevices(List.of(
                device("slice", "/dev/nvidia1", "/dev/cap1"),
                device("slice", "/dev/nvidia1", "/dev/cap2"),
                device("whole", "/dev/nvidia0")));
        assertEquals(
                List.of("/dev/nvidia0", "/dev/cap2"),
                gpus("gpu:whole:1,gpu:slice:2").filesBeside(List.of(1)));
    }

    @Test
    void onAmdOnlyRocrChoosesAndTheRestCountWhatItLeaves() throws IOException {
        write("dev/kfd", "");
        for (int gpu = 0; gpu < 2; gpu++) {
            write("dev/dri/renderD" + (128 + gpu), "");
            write(
                    "sys/class/kfd/kfd/topology/nodes/" + (gpu + 1) + "/properties",
                    "cpu_cores_count 0\nsimd_count 1216\ngfx_target_version 90402\ndrm_render_minor " + (128 + gpu));
        }
        NodeGpus gpus = gpus("gpu:gfx942:2");
        Map<String, String> open = gpus.variables(List.of(1), List.of());
        assertEquals(List.of("1", "0"), List.of(open.get("ROCR_VISIBLE_DEVICES"), open.get(CUDA)));
        assertEquals(
                "0", gpus.variables(List.of(1), gpus.filesBeside(List.of(1))).get("ROCR_VISIBLE_DEVICES"));
    }

    @Test
    void rehearsedGpusHaveNoFilesAndKeepTheirNumbers() {
        assertEquals(List.of(), gpus("gpu:4").filesBeside(List.of(3)));
        assertEquals("3", gpus("gpu:4").variables(List.of(3), List.of()).get(CUDA));
    }

    private NodeGpus gpus(String gres) {
        return NodeGpus.of(node.withGres(Gres.parseList(gres)), Gpus.detect(new SystemFiles(root)));
    }

    private static Device device(String type, String... files) {
        return new Device("gpu", type, List.of(files));
    }

    private void nvidia(String bus, int minor) throws IOException {
        write("dev/nvidia" + minor, "");
        write("proc/driver/nvidia/gpus/" + bus + "/information", """
                Model: \t\t NVIDIA H100 80GB HBM3
                IRQ:   \t\t 18
                Bus Type: \t PCIe
                DMA Size: \t 52 bits
                Bus Location: \t %s
                Device Minor: \t %d
                GPU Excluded:\t No
                """.formatted(bus, minor));
    }
}
