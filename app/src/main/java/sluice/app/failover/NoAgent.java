package sluice.app.failover;

import java.util.List;
import sluice.api.ClusterStopping;
import sluice.api.Nodes;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.node.NodeOrder;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;

/** What a hub has in place of an agent in its own process. An order that comes here is for a node that is not connected. */
final class NoAgent implements Nodes {
    /** The node's next inventory has them made again. */
    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {}

    @Override
    public StepChannel attach(StepKey step, String node, StepAccess.Role role, long fromOffset) {
        throw new ClusterStopping();
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        throw new ClusterStopping();
    }

    @Override
    public Reading sample(StepKey step, String node) {
        return Reading.NONE;
    }
}
