package sluice.wire;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.Vitals;
import sluice.api.mpi.MpiChannel;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;
import sluice.wire.uplink.NodeSide;

/** An agent that starts no process. */
final class FakeAgent implements Nodes {
    static final Vitals VITALS = new Vitals("x86_64", "Linux", Instant.EPOCH, Instant.EPOCH, 0.5, 7);

    final String name;
    final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    final List<ClusterConfig> configs = new CopyOnWriteArrayList<>();
    final Map<StepKey, FakeStep> steps = new ConcurrentHashMap<>();

    /** Take its permit to make the agent stuck. */
    final Semaphore working = new Semaphore(1);

    record Delivery(NodeOrder order, Blobs blobs) {}

    FakeAgent(String name) {
        this.name = name;
    }

    NodeSide side() {
        return new NodeSide(
                this,
                () -> new NodeReport.Inventory(
                        name, "boot", List.copyOf(steps.keySet()), List.of(), NodeConfig.local("detected", 2, 100)),
                this::knows);
    }

    boolean knows(StepKey step, String node) {
        return node.equals(name) && steps.containsKey(step);
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        working.acquireUninterruptibly();
        working.release();
        orders.forEach(order -> deliveries.add(new Delivery(order, blobs)));
    }

    @Override
    public void configure(ClusterConfig config) {
        configs.add(config);
    }

    @Override
    public Optional<Vitals> vitals(String node) {
        return Optional.of(VITALS);
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        return steps.get(step).attach(fromOffset);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        return steps.get(step).coordinate();
    }

    @Override
    public Reading sample(StepKey step, String node) {
        return new Reading(Usage.NONE, List.of(name.hashCode()));
    }
}
