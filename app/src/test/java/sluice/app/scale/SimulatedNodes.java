package sluice.app.scale;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;

/** Agents that start no process. A step runs until it is told to end. */
public final class SimulatedNodes implements Nodes {
    private record Running(String node, StepKey key) {}

    private final Queue<Running> running = new ConcurrentLinkedQueue<>();
    private final AtomicLong launches = new AtomicLong();

    /** They list no step, so after a restart the controller has to send every launch again. */
    public void register(List<String> names, Consumer<NodeReport> reports) {
        names.forEach(name -> reports.accept(new NodeReport.Inventory(name, "boot", List.of(), List.of())));
    }

    /** Each came after the commit of its start. */
    long launches() {
        return launches.get();
    }

    /** False if nothing runs. */
    public boolean endOldest(Consumer<NodeReport> reports) {
        Running step = running.poll();
        if (step == null) return false;
        reports.accept(new NodeReport.StepEnded(
                step.node(), step.key(), Instant.now(), ExitStatus.SUCCESS, usage(step), null, null));
        return true;
    }

    /** As large as a real one, since it is stored. */
    private static Usage usage(Running step) {
        long amount = 1_000L * step.key().job().value();
        Supplier<Usage.Spread> spread = () -> Usage.Spread.of(amount, step.node(), 0);
        Duration cpu = Duration.ofMillis(amount);
        return new Usage(
                1, cpu, cpu, spread.get(), spread.get(), spread.get(), spread.get(), spread.get(), spread.get());
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        for (NodeOrder order : orders) {
            if (!(order instanceof NodeOrder.Launch)) continue;
            running.add(new Running(order.node(), order.key()));
            launches.incrementAndGet();
        }
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        throw new IllegalStateException("a simulated node has no streams");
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
