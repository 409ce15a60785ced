package sluice.web.dashboard;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.config.Access;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Run;
import sluice.model.query.HistoryFilter;
import sluice.web.route.Described;

/** What was allocated in a period, over time and by user. Under PrivateData=usage, a user sees no other's name. */
record UsageReport(
        @Described("In seconds since 1970. The last is now.")
        List<Long> times,

        @Described("The greatest users of the resource, and then all others.")
        List<Layer> layers,

        @Described("What all nodes have of the resource; null under PrivateData=nodes.") @Nullable
        Long capacity,

        @Described("The resource's hours, of all users.") double total,
        @Described("The greatest first.") List<Spender> users) {
    private static final int NAMED_LAYERS = 5;
    private static final int MAX_USERS = 100;

    record Layer(
            @Described("Null for all others.") @Nullable String user,
            @Described("The mean from each time on.") List<Double> values) {
        static Layer of(@Nullable String user, List<Ledger> ledgers, int edges) {
            return new Layer(
                    user,
                    IntStream.range(0, edges)
                            .mapToObj(edge -> ledgers.stream()
                                    .mapToDouble(ledger -> ledger.meanFrom(edge))
                                    .sum())
                            .toList());
        }
    }

    record Spender(String name, long jobs, long meanWaitSeconds, Hours hours) {
        static Spender of(String name, Ledger ledger) {
            return new Spender(
                    name,
                    ledger.jobs(),
                    ledger.meanWaitSeconds(),
                    new Hours(ledger.hours(Resource.CPUS), ledger.hours(Resource.MEMORY), ledger.hours(Resource.GPUS)));
        }
    }

    record Hours(double cpus, @Described("GiB-hours.") double memory, double gpus) {}

    static UsageReport of(Cluster cluster, Period period, Resource resource, Instant now) {
        long[] edges = period.edges(now);
        Map<String, Ledger> ledgers = ledgers(cluster, edges, resource, now);
        String caller = cluster.caller().user().name();
        boolean hidesOthers = Hidden.from(cluster, Access.Private.USAGE);
        List<Map.Entry<String, Ledger>> named = ledgers.entrySet().stream()
                .filter(each -> !hidesOthers || each.getKey().equals(caller))
                .sorted(Comparator.comparingDouble(each -> -each.getValue().hours(resource)))
                .limit(MAX_USERS)
                .toList();

        var layers = new ArrayList<Layer>();
        List<Ledger> others = new ArrayList<>(ledgers.values());
        others.removeIf(ledger -> ledger.hours(resource) == 0);
        for (var each : named) {
            if (layers.size() < NAMED_LAYERS && others.remove(each.getValue()))
                layers.add(Layer.of(each.getKey(), List.of(each.getValue()), edges.length));
        }
        if (!others.isEmpty()) layers.add(Layer.of(null, others, edges.length));
        return new UsageReport(
                Arrays.stream(edges).boxed().toList(),
                layers,
                Hidden.from(cluster, Access.Private.NODES)
                        ? null
                        : cluster.nodes().stream()
                                .mapToLong(node -> resource.of(node.config()))
                                .sum(),
                ledgers.values().stream()
                        .mapToDouble(ledger -> ledger.hours(resource))
                        .sum(),
                named.stream()
                        .map(each -> Spender.of(each.getKey(), each.getValue()))
                        .toList());
    }

    private static Map<String, Ledger> ledgers(Cluster cluster, long[] edges, Resource resource, Instant now) {
        Map<String, Ledger> ledgers = new TreeMap<>();
        // An attempt that ends between the two reads must count once.
        Map<JobId, Job> live = cluster.queue().stream()
                .filter(Stage.RUNNING::has)
                .collect(Collectors.toMap(view -> view.job().id(), JobView::job));
        Consumer<Job> count = job -> {
            Run run = job.run();
            if (run != null)
                ledgers.computeIfAbsent(job.owner().name(), _ -> new Ledger(edges, resource))
                        .add(job, run, now);
        };
        HistoryFilter ended = HistoryFilter.ALL
                .withEnded(HistoryFilter.Ended.ALL)
                .withEveryAttempt(true)
                .withFrom(Instant.ofEpochSecond(edges[0]));
        cluster.history(ended, record -> {
            Job job = record.view().job();
            live.computeIfPresent(job.id(), (_, seen) -> seen.restarts() == job.restarts() ? null : seen);
            count.accept(job);
        });
        live.values().forEach(count);
        return ledgers;
    }
}
