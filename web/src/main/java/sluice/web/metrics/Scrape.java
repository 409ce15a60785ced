package sluice.web.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.api.Statistics;
import sluice.model.config.Access;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.web.cluster.NodeJson;

/**
 * The cluster at one moment, as meters. Each scrape has a registry of its own, since users see different things and the
 * controller keeps the counts. No label holds a user's text, so no user can make the series many.
 */
final class Scrape {
    private static final long BYTES_A_MIB = 1 << 20;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Scrape() {}

    static String of(Cluster cluster) {
        var scrape = new Scrape();
        Statistics statistics = cluster.statistics();
        try {
            scrape.jobs(cluster.config().partitions(), cluster.queue());
            if (cluster.caller().administrator()
                    || !cluster.config().access().privateData().contains(Access.Private.NODES))
                scrape.nodes(cluster.nodes());
            scrape.work(statistics);
            Runtime jvm = Runtime.getRuntime();
            scrape.gauge("heap.bytes", "The heap that this daemon uses", jvm.totalMemory() - jvm.freeMemory());
            return scrape.registry.scrape();
        } finally {
            Reference.reachabilityFence(statistics); // Timers hold their parts of it only weakly.
            scrape.registry.close();
        }
    }

    private void jobs(List<Partition> partitions, List<JobView> queue) {
        record Place(String partition, JobState state) {}
        Map<Place, Long> byPlace = new HashMap<>();
        Map<String, Long> byReason = new HashMap<>();
        for (Partition partition : partitions) {
            byPlace.put(new Place(partition.name(), JobState.PENDING), 0L);
            byPlace.put(new Place(partition.name(), JobState.RUNNING), 0L);
        }
        for (JobView view : queue) {
            Job job = view.job();
            String partition = job.run() == null ? job.spec().partitions().getFirst() : job.partition();
            byPlace.merge(new Place(partition, job.state()), (long) job.count(), Long::sum);
            if (job.run() == null) byReason.merge(view.reason().text(), (long) job.count(), Long::sum);
        }
        byPlace.forEach((place, count) -> gauge(
                "jobs", "Jobs that wait or run", count, "partition", place.partition(), "state", word(place.state())));
        byReason.forEach((reason, count) -> gauge("jobs.waiting", "Jobs that wait, by why", count, "reason", reason));
    }

    private void nodes(List<NodeView> nodes) {
        List<NodeState.Word> states =
                nodes.stream().map(node -> NodeState.of(node).word()).toList();
        for (NodeState.Word state : NodeState.Word.values())
            gauge(
                    "nodes",
                    "Nodes, by sinfo's word",
                    states.stream().filter(state::equals).count(),
                    "state",
                    word(state));
        gauge(
                "nodes.not.responding",
                "Nodes that are on and not heard",
                nodes.stream()
                        .filter(node -> NodeState.of(node).has(NodeState.Flag.NOT_RESPONDING))
                        .count());
        List<NodeJson> amounts = nodes.stream().map(NodeJson::of).toList();
        resource(amounts, "cpus", "", NodeJson.Amounts::cpus);
        resource(amounts, "gpus", "", NodeJson.Amounts::gpus);
        resource(amounts, "memory", ".bytes", each -> each.memoryMiB() * BYTES_A_MIB);
    }

    private void resource(List<NodeJson> nodes, String name, String unit, ToLongFunction<NodeJson.Amounts> amount) {
        gauge(
                name + unit,
                "What all nodes have",
                nodes.stream().map(NodeJson::total).mapToLong(amount).sum());
        gauge(
                name + ".allocated" + unit,
                "What jobs hold",
                nodes.stream().map(NodeJson::allocated).mapToLong(amount).sum());
    }

    private void work(Statistics statistics) {
        Statistics.Jobs jobs = statistics.jobs();
        Map.of(
                        "submitted",
                        jobs.submitted(),
                        "started",
                        jobs.started(),
                        "completed",
                        jobs.completed(),
                        "cancelled",
                        jobs.cancelled(),
                        "failed",
                        jobs.failed())
                .forEach((what, count) -> Counter.builder("sluice.jobs." + what)
                        .description("Jobs " + what)
                        .register(registry)
                        .increment((double) count));
        Map.of("cycles", statistics.cycles(), "plans", statistics.plans(), "commits", statistics.commits())
                .forEach((what, series) -> FunctionTimer.builder(
                                "sluice." + what,
                                series,
                                Statistics.Series::count,
                                each -> (double) each.totalMicros(),
                                TimeUnit.MICROSECONDS)
                        .description("The controller's " + what)
                        .register(registry));
        for (Statistics.Requests type : statistics.byType()) {
            FunctionTimer.builder(
                            "sluice.requests",
                            type,
                            Statistics.Requests::count,
                            each -> (double) each.totalMicros(),
                            TimeUnit.MICROSECONDS)
                    .description("Requests to the controller, by sdiag's types")
                    .tag("type", type.name())
                    .register(registry);
        }
    }

    private void gauge(String name, String description, long value, String... labels) {
        Gauge.builder("sluice." + name, () -> value)
                .description(description)
                .tags(labels)
                .register(registry);
    }

    private static String word(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
