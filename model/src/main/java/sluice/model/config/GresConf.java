package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Reads gres.conf, which says which device files are behind the generic resources that slurm.conf gives each node. */
final class GresConf {
    private static final int MAX_DEVICES = 1024;

    /**
     * One line.
     *
     * @param nodes empty for every node that has the resource
     * @param units the files of each device
     */
    @RecordBuilder
    record GresLine(
            List<String> nodes,
            @Nullable String name,
            @Nullable String type,
            List<List<String>> units) implements GresConfGresLineBuilder.With {}

    private static final KeyTable<GresLine> TABLE = new KeyTable<GresLine>("a key of gres.conf")
            .honour("NodeName", (g, v) -> g.withNodes(HostList.expand(v)))
            .honour("Name", GresLine::withName)
            .honour("Type", GresLine::withType)
            .honour(
                    "File",
                    (g, v) -> g.withUnits(files(v).stream().map(List::of).toList()))
            .honour(
                    "Files",
                    (g, v) -> g.withUnits(files(v).stream().map(List::of).toList()))
            .honour("MultipleFiles", (g, v) -> g.withUnits(List.of(files(v))))
            // The counts are those of slurm.conf, and GPUs without a File are always detected.
            .needless("AutoDetect Count")
            .alwaysUnsupported("Cores CPUs Link Links")
            .flags(
                    "Flags",
                    flags -> flags.needless("CountOnly amd_gpu_env intel_gpu_env nvidia_gpu_env opencl_env")
                            .unsupported("all_sharing explicit no_gpu_env one_sharing"));

    private GresConf() {}

    /** Gives the nodes their devices. A line about a node or a resource that slurm.conf lacks is passed over. */
    static void read(List<ConfLine> lines, Map<String, NodeConfig> nodes, Findings findings) {
        for (ConfLine line : lines) {
            findings.attempt(line.place(), () -> {
                GresLine gres = TABLE.read(new GresLine(List.of(), null, null, List.of()), line.settings(), findings);
                if (gres.units().isEmpty()) return;
                String name = gres.name();
                if (name == null)
                    throw new Refused(Code.BAD_VALUE, "The devices have no Name.", "Add one, such as Name=gpu.");
                List<Device> devices = gres.units().stream()
                        .map(files -> new Device(name, gres.type(), files))
                        .toList();
                for (String node : gres.nodes().isEmpty() ? List.copyOf(nodes.keySet()) : gres.nodes()) {
                    nodes.computeIfPresent(node, (_, before) -> add(before, name, devices));
                }
            });
        }
    }

    private static NodeConfig add(NodeConfig node, String name, List<Device> devices) {
        if (node.gres().stream().noneMatch(gres -> gres.name().equals(name))) return node;
        return node.withDevices(Stream.concat(node.devices().stream(), devices.stream())
                .distinct()
                .limit(MAX_DEVICES)
                .toList());
    }

    private static List<String> files(String value) {
        List<String> files = HostList.expand(value);
        if (files.size() > MAX_DEVICES) throw Values.notOneOf(value, "at most " + MAX_DEVICES + " files");
        return files;
    }
}
