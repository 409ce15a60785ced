package sluice.node.launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import sluice.api.Nodes;
import sluice.api.Users;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Usage;
import sluice.node.confine.Confiner;
import sluice.node.pmix.Libpmix;
import sluice.node.spool.Room;
import sluice.node.spool.Scripts;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;
import sluice.node.user.Owners;

/** For the warm-up: does an agent's work for a launch, up to the spec's bytes. It makes no process and no cgroup. */
public final class DryLaunch {
    private final Confiner confiner;
    private final Specs specs;

    /** Creates the folder, and writes nowhere else. */
    public DryLaunch(Path folder, List<NodeConfig> nodes, Users users) throws IOException {
        var spool = new Spool(folder, "dry");
        // The default configuration confines nothing.
        confiner = new Confiner(Path.of("/"), spool.root(), nodes, () -> ClusterConfig.DEFAULTS);
        specs = new Specs(
                spool,
                new Scripts(spool, new Room(spool.root(), () -> {})),
                nodes,
                Map.of(),
                folder,
                new Libpmix(System.getenv()),
                new Owners(users, folder),
                confiner);
    }

    /** Returns the end of a step that succeeded, or of one that could not have been launched. */
    public NodeReport.StepEnded run(NodeOrder.Launch launch, Nodes.Blobs blobs) {
        String failure = null;
        try {
            specs.of(new Specs.Request(launch, blobs)).encode();
        } catch (IOException | RuntimeException cause) {
            failure = cause.toString();
        }
        confiner.release(new StepPlace(launch.node(), launch.key()));
        ExitStatus exit = new ExitStatus(failure == null ? 0 : 1, 0);
        return new NodeReport.StepEnded(launch.node(), launch.key(), Instant.now(), exit, Usage.NONE, null, failure);
    }
}
