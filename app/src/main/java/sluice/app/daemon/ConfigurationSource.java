package sluice.app.daemon;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Refused;
import sluice.wire.link.Endpoint;

/** The configuration that was last read without a mistake, and the way to read it again. */
public final class ConfigurationSource {
    private static final System.Logger LOG = System.getLogger(ConfigurationSource.class.getName());

    private final Role.Head role;
    private volatile Configuration current;

    /** Throws {@link Refused} if the files are bad. */
    public ConfigurationSource(Optional<Path> file, Role.Head role) {
        this.role = role;
        Configuration read = Configuration.load(file);
        current = file.isPresent() ? read : forRole(read, role.name());
    }

    public Configuration current() {
        return current;
    }

    /** Which nodes this machine runs itself. */
    public Predicate<NodeConfig> hosted() {
        if (role.submitOnly()) return _ -> false;
        return role.name() == null
                ? Machine.here().hosts()
                : node -> node.name().equals(role.name());
    }

    /** Throws {@link Refused} if the files are bad. A machine that was detected is detected again, and keeps its name. */
    SlurmConf.Loaded reread() {
        Configuration read = Configuration.load(current.file());
        List<NodeConfig> before = current.cluster().nodes();
        if (read.file().isEmpty())
            read = forRole(read, before.isEmpty() ? null : before.getFirst().name());
        current = read;
        read.warnings().forEach(warning -> LOG.log(System.Logger.Level.WARNING, warning));
        LOG.log(System.Logger.Level.INFO, "Reconfiguring: " + read.summary());
        return new SlurmConf.Loaded(read.cluster(), read.warnings());
    }

    public static ClusterConfig withoutNodes(ClusterConfig cluster) {
        return cluster.withNodes(List.of())
                .withPartitions(cluster.partitions().stream()
                        .map(partition -> partition.withNodes(List.of()))
                        .toList());
    }

    /** To other machines, this one is not localhost. */
    private Configuration forRole(Configuration detected, @Nullable String name) {
        NodeConfig node = detected.cluster().nodes().getFirst();
        Endpoint listen = role.listen();
        if (listen != null && !node.withAddress(listen.host()).isLoopback()) {
            String host = Machine.here().shortName();
            node = node.withName(host)
                    .withHostname(host)
                    .withAddress(Port.reachable(listen).host());
        }
        ClusterConfig cluster = ClusterConfig.detected(name == null ? node : node.withName(name));
        if (role.submitOnly()) cluster = withoutNodes(cluster);
        return new Configuration(cluster, detected.warnings(), detected.file(), detected.digest());
    }
}
