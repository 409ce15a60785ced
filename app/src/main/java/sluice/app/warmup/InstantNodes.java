package sluice.app.warmup;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.node.launch.DryLaunch;

/** A node that prepares each launch but starts no process. A batch step ends at once, and any other once srun has read it. */
final class InstantNodes implements Nodes {
    private final DryLaunch dryLaunch;
    private final Map<StepKey, StepChannel> unread = new ConcurrentHashMap<>();
    private volatile Consumer<NodeReport> reports = _ -> {};

    InstantNodes(DryLaunch dryLaunch) {
        this.dryLaunch = dryLaunch;
    }

    void start(String node, Consumer<NodeReport> newReports) {
        reports = newReports;
        reports.accept(new NodeReport.Inventory(node, "warm-up", List.of(), List.of()));
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        for (NodeOrder order : orders) {
            if (!(order instanceof NodeOrder.Launch launch)) continue;
            NodeReport.StepEnded end = dryLaunch.run(launch, blobs);
            if (launch.key().step().isBatch()) reports.accept(end);
            else
                unread.put(
                        launch.key(),
                        new InstantTasks(launch.step().shares().getFirst().ranks(), () -> reports.accept(end)));
        }
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        return Objects.requireNonNull(unread.remove(step));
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
