package sluice.app.warmup;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.node.launch.DryLaunch;
import sluice.node.spool.StepPlace;

/** Nodes that prepare each launch but start no process. A batch step ends at once, and any other once srun has read it. */
final class InstantNodes implements Nodes {
    private final DryLaunch dryLaunch;
    private final Map<StepPlace, StepChannel> unread = new ConcurrentHashMap<>();
    private volatile Consumer<NodeReport> reports = _ -> {};

    InstantNodes(DryLaunch dryLaunch) {
        this.dryLaunch = dryLaunch;
    }

    void start(List<NodeConfig> nodes, Consumer<NodeReport> newReports) {
        reports = newReports;
        nodes.forEach(node -> reports.accept(new NodeReport.Inventory(node.name(), "warm-up", List.of(), List.of())));
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        for (NodeOrder order : orders) {
            if (!(order instanceof NodeOrder.Launch launch)) continue;
            NodeReport.StepEnded end = dryLaunch.run(launch, blobs);
            if (launch.key().step().isBatch()) {
                reports.accept(end);
                continue;
            }
            StepShare share = launch.step().shares().get(launch.step().nodes().indexOf(launch.node()));
            unread.put(
                    new StepPlace(launch.node(), launch.key()),
                    new InstantTasks(share.ranks(), () -> reports.accept(end)));
        }
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        return Objects.requireNonNull(unread.remove(new StepPlace(node, step)));
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        return MpiChannel.ENDED;
    }

    @Override
    public Reading sample(StepKey step, String node) {
        return Reading.NONE;
    }
}
