package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sluice.app.config.ConfFiles;
import sluice.app.home.Home;
import sluice.app.machine.Machine;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.gres.Gres;
import sluice.model.node.Hardware;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * A cluster's configuration, and where it came from.
 *
 * @param file empty if this machine was detected
 * @param digest differs if the file, or one that it includes, does
 */
public record Configuration(ClusterConfig cluster, List<String> warnings, Optional<Path> file, String digest) {
    public static Configuration load(Optional<Path> file) {
        if (file.isEmpty()) {
            return new Configuration(ClusterConfig.detected(Machine.here().detect()), List.of(), file, "detected");
        }
        var reader = new ConfFiles(Path.of(""));
        String name = file.get().toString();
        try {
            SlurmConf.Loaded loaded = SlurmConf.parse(name, reader.read(name), reader);
            List<String> warnings = Stream.concat(loaded.warnings().stream(), hardwareWarning(loaded.config()))
                    .toList();
            return new Configuration(loaded.config(), warnings, file, reader.digest());
        } catch (IOException e) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Cannot read the configuration " + name + ": " + e.getMessage() + ".",
                    "Name a slurm.conf with `sluice up --config FILE`, or do without: `sluice up --detect`.");
        }
    }

    /** So that a later start with no options, as after a reboot, brings back the same cluster. */
    public void rememberIn(Home home) throws IOException {
        if (file.isPresent()) Home.replaceLine(home.configPointer(), file.get().toString());
        else Files.deleteIfExists(home.configPointer());
    }

    /** Such as {@code 4 nodes, 16 CPUs, 48000 MiB, 4 GPUs, from /etc/slurm.conf}. */
    public String summary() {
        return summary(cluster.nodes());
    }

    /** The same, for the nodes as they are now, with those that have joined. */
    String summary(List<NodeConfig> nodes) {
        long gpus = nodes.stream()
                .flatMap(node -> node.gres().stream())
                .filter(Gres::isGpu)
                .mapToLong(Gres::count)
                .sum();
        return counted(nodes.size(), "node") + ", "
                + counted(nodes.stream().mapToLong(NodeConfig::cpus).sum(), "CPU") + ", "
                + nodes.stream().mapToLong(NodeConfig::memoryMiB).sum() + " MiB, "
                + (gpus == 0 ? "" : counted(gpus, "GPU") + ", ")
                + file.map(path -> "from " + path).orElse("detected");
    }

    /** Of the one node that is this machine. Nodes that are only rehearsed here may claim what they like. */
    private static Stream<String> hardwareWarning(ClusterConfig config) {
        Machine machine = Machine.here();
        Predicate<NodeConfig> here = machine.hosts();
        List<NodeConfig> real = config.nodes().stream()
                .filter(node -> here.test(node) && here.test(node.withAddress(node.hostname())))
                .toList();
        return real.size() == 1
                ? Stream.ofNullable(Hardware.warning(real.getFirst(), machine.detect()))
                : Stream.empty();
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
