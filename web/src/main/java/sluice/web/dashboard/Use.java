package sluice.web.dashboard;

import java.util.List;
import sluice.api.NodeView;
import sluice.model.config.NodeConfig;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Totals;
import sluice.web.route.Described;

/** How much of some nodes is allocated. */
record Use(Gauge cpus, @Described("In MiB.") Gauge memory, Gauge gpus) {
    private static final Use NONE = new Use(Gauge.NONE, Gauge.NONE, Gauge.NONE);

    record Gauge(
            long used,

            @Described("Not used, and on nodes that are out of service.")
            long unavailable,

            long total) {
        static final Gauge NONE = new Gauge(0, 0, 0);

        static Gauge of(long used, long total, boolean out) {
            return new Gauge(used, out ? Math.max(0, total - used) : 0, total);
        }

        Gauge plus(Gauge other) {
            return new Gauge(used + other.used, unavailable + other.unavailable, total + other.total);
        }
    }

    static Use of(NodeView node) {
        NodeConfig config = node.config();
        Totals allocated = Totals.of(List.of(node.allocated()));
        boolean out = Condition.of(node) == Condition.OUT;
        return new Use(
                Gauge.of(allocated.cpus(), config.usableCpus(), out),
                Gauge.of(allocated.memoryMiB(), config.usableMemoryMiB(), out),
                Gauge.of(allocated.gpus(), GresRequest.gpus(config.gres()), out));
    }

    static Use of(List<NodeView> nodes) {
        return nodes.stream().map(Use::of).reduce(NONE, Use::plus);
    }

    private Use plus(Use other) {
        return new Use(cpus.plus(other.cpus), memory.plus(other.memory), gpus.plus(other.gpus));
    }
}
