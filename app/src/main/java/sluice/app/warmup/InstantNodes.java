package sluice.app.warmup;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;

/** Nodes that start no process, and on which every step ends at once. */
final class InstantNodes implements Nodes {
    private volatile Consumer<NodeReport> reports = _ -> {};

    void start(String node, Consumer<NodeReport> newReports) {
        reports = newReports;
        reports.accept(new NodeReport.Inventory(node, "warm-up", List.of(), List.of()));
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        for (NodeOrder order : orders) {
            if (order instanceof NodeOrder.Launch) {
                reports.accept(new NodeReport.StepEnded(
                        order.node(), order.key(), Instant.now(), ExitStatus.SUCCESS, Usage.NONE, null, null));
            }
        }
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        throw new IllegalStateException("the warm-up runs no srun");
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
