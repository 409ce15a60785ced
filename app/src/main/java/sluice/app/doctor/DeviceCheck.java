package sluice.app.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.hostlist.HostList;
import sluice.model.resource.GresRequest;
import sluice.node.confine.NodeGpus;
import sluice.node.hardware.FabricPorts;
import sluice.node.hardware.Gpus;
import sluice.node.hardware.SystemFiles;

/** This machine's GPUs, against what its nodes claim, and its InfiniBand ports. */
final class DeviceCheck {
    private static final String TOPIC = "GPUs";
    private static final String PCI = "/sys/bus/pci/devices";
    private static final String NVIDIA_VENDOR = "0x10de";
    private static final String DISPLAY_CLASS = "0x03";

    private DeviceCheck() {}

    /** {@code nodes} are those that run here; none if the configuration is on another machine. */
    static List<Diagnosis> of(SystemFiles files, List<Gpus.Gpu> gpus, List<NodeConfig> nodes) {
        List<Diagnosis> found = new ArrayList<>(List.of(detected(files, gpus)));
        List<String> missing = nodes.stream()
                .flatMap(node -> node.devices().stream())
                .flatMap(device -> device.files().stream())
                .distinct()
                .filter(file -> !file.startsWith("/") || !files.exists(file))
                .toList();
        if (!missing.isEmpty()) {
            found.add(Diagnosis.warning(
                    TOPIC,
                    "gres.conf names " + HostList.fold(missing) + ", which this machine lacks.",
                    "Load the driver, or correct File=."));
        }
        List<String> withoutDevices = nodes.stream()
                .filter(node -> GresRequest.gpus(node.gres()) > 0
                        && NodeGpus.of(node, gpus).files().isEmpty())
                .map(NodeConfig::name)
                .toList();
        if (!withoutDevices.isEmpty()) {
            found.add(Diagnosis.warning(
                    TOPIC,
                    HostList.fold(withoutDevices) + ": more GPUs are configured than found, so they are only counted.",
                    "Unless this is a rehearsal, load the driver or correct Gres=."));
        }
        if (!gpus.isEmpty() && !nodes.isEmpty() && nodes.stream().allMatch(node -> GresRequest.gpus(node.gres()) == 0))
            found.add(Diagnosis.warning(
                    TOPIC, "No node here offers them to jobs.", "Add Gres=" + gres(gpus) + " to its line."));
        int ports = FabricPorts.detect(files).received().size();
        if (ports > 0) found.add(Diagnosis.ok("InfiniBand", "Ports that are counted into ic/ofed: " + ports + "."));
        return found;
    }

    private static Diagnosis detected(SystemFiles files, List<Gpus.Gpu> gpus) {
        if (!gpus.isEmpty()) return Diagnosis.ok(TOPIC, gpus.getFirst().vendor() + ": " + gres(gpus) + ".");
        boolean card = files.names(PCI).stream()
                .map(address -> PCI + "/" + address)
                .anyMatch(
                        device -> files.field(device + "/vendor", NVIDIA_VENDOR).isPresent()
                                && files.field(device + "/class", DISPLAY_CLASS).isPresent());
        return card
                ? Diagnosis.warning(
                        TOPIC,
                        "There is an NVIDIA card, but no /dev/nvidia0.",
                        "Install its driver, run nvidia-smi once, and restart the daemon. A container has to be given the device.")
                : Diagnosis.ok(TOPIC, "None of NVIDIA or AMD is found.");
    }

    private static String gres(List<Gpus.Gpu> gpus) {
        return Gpus.asGres(gpus).stream().map(Gres::toString).collect(Collectors.joining(","));
    }
}
