package sluice.sim.replay;

import java.util.ArrayList;
import java.util.List;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Enforcement;
import sluice.model.config.Hooks;
import sluice.model.config.NodeConfig;
import sluice.model.config.Power;
import sluice.model.config.Scheduling;

/** The clusters that logs are replayed on. */
public final class Machines {
    private Machines() {}

    /** A trace knows only how many processors a job takes, so its machine is one node. */
    public static ClusterConfig ofCpus(int cpus) {
        return ClusterConfig.detected(NodeConfig.local("machine", cpus, 1))
                .withDetected(false)
                .withMemoryConsumable(false);
    }

    /** A site's cluster, without what would wait for its programs or its accounts, which a replay does not have. */
    public static ClusterConfig replayable(ClusterConfig site) {
        return site.withPower(Power.OFF).withHooks(Hooks.NONE).withEnforcement(Enforcement.NONE);
    }

    /** A sentence for each setting that {@link #replayable} drops and that could change the result. */
    public static List<String> leftOut(ClusterConfig site) {
        var warnings = new ArrayList<String>();
        if (site.power().hasPrograms()) warnings.add("Power saving is not replayed: every node is always on.");
        if (!site.enforcement().equals(Enforcement.NONE))
            warnings.add("AccountingStorageEnforce is not replayed: no account or QOS limits a job.");
        return warnings;
    }

    public static ClusterConfig under(Scheduling.Policy policy, ClusterConfig machine) {
        return machine.withScheduling(machine.scheduling().withPolicy(policy));
    }

    public static long cpus(ClusterConfig machine) {
        return machine.nodes().stream().mapToLong(NodeConfig::cpus).sum();
    }
}
