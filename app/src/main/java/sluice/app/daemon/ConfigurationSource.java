package sluice.app.daemon;

import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Refused;

/** The configuration that was last read without a mistake, and the way to read it again. */
final class ConfigurationSource {
    private static final System.Logger LOG = System.getLogger(ConfigurationSource.class.getName());

    private volatile Configuration current;

    ConfigurationSource(Configuration first) {
        current = first;
    }

    Configuration current() {
        return current;
    }

    /** Throws {@link Refused} if the files are bad. A machine that was detected is detected again, and keeps its name. */
    SlurmConf.Loaded reread() {
        Configuration read = Configuration.load(current.file());
        if (read.file().isEmpty()) {
            String name = current.cluster().nodes().getFirst().name();
            NodeConfig machine = read.cluster().nodes().getFirst().withName(name);
            read = new Configuration(ClusterConfig.detected(machine), read.warnings(), read.file(), read.digest());
        }
        current = read;
        read.warnings().forEach(warning -> LOG.log(System.Logger.Level.WARNING, warning));
        LOG.log(System.Logger.Level.INFO, "Reconfiguring: " + read.summary());
        return new SlurmConf.Loaded(read.cluster(), read.warnings());
    }
}
