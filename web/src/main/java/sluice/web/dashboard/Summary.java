package sluice.web.dashboard;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.api.NodeView;
import sluice.api.why.ReasonText;
import sluice.model.config.Access;
import sluice.model.job.Reason;
import sluice.model.node.NodeStatus;
import sluice.model.resource.Totals;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;

/** The overview. Its counts are of tasks, and of those alone that the caller may see. */
record Summary(
        FirstJobs running,
        FirstJobs waiting,
        @Described("The latest first.") List<JobJson> finished,
        @Described("The commonest first.") List<Wait> reasons,
        @Described("Those with most allocated first.") List<Holding> users,

        @Described("Null under PrivateData=nodes.") @Nullable
        Machines machines) {
    private static final int JOBS = 5;
    private static final int LINES = 8;
    private static final int MAX_CARDS = 6;
    private static final int MAX_CELLS = 240;

    record Wait(String reason, String text, long count) {}

    record Holding(String name, long running, long waiting, long cpus, long gpus) {
        static Holding of(String name, List<JobView> jobs) {
            List<Totals> sizes = jobs.stream()
                    .filter(Stage.RUNNING::has)
                    .map(view -> view.job().size())
                    .toList();
            return new Holding(
                    name,
                    sizes.size(),
                    Stage.WAITING.count(jobs),
                    sizes.stream().mapToLong(Totals::cpus).sum(),
                    sizes.stream().mapToLong(Totals::gpus).sum());
        }
    }

    record Machines(
            int count,
            Use use,
            @Described("Empty if there are many.") List<NodeCard> cards,
            NodeMap map,
            List<Outage> outages) {}

    record Outage(String note, long count) {}

    static Summary of(Cluster cluster, Instant now) {
        List<JobView> queue = cluster.queue();
        return new Summary(
                first(queue, Stage.RUNNING, now),
                first(queue, Stage.WAITING, now),
                LatestEnded.find(cluster, now, JobFilter.NONE, Set.of(), JOBS).stream()
                        .map(view -> JobJson.of(view, now))
                        .toList(),
                reasons(queue),
                users(queue),
                Hidden.from(cluster, Access.Private.NODES) ? null : machines(cluster.nodes(), queue, now));
    }

    private static FirstJobs first(List<JobView> queue, Stage stage, Instant now) {
        return FirstJobs.of(
                stage.count(queue), Foremost.of(queue.stream().filter(stage::has), JOBS, JobOrder.TURN), now);
    }

    private static List<Wait> reasons(List<JobView> queue) {
        Map<Reason, Long> counts = new EnumMap<>(Reason.class);
        for (JobView view : queue) {
            if (Stage.WAITING.has(view) && view.reason() != Reason.NONE)
                counts.merge(view.reason(), (long) view.job().count(), Long::sum);
        }
        return counts.entrySet().stream()
                .map(each -> new Wait(each.getKey().text(), ReasonText.of(each.getKey()), each.getValue()))
                .sorted(Comparator.comparingLong(Wait::count).reversed())
                .limit(LINES)
                .toList();
    }

    private static List<Holding> users(List<JobView> queue) {
        return queue.stream()
                .collect(Collectors.groupingBy(view -> view.job().owner().name()))
                .entrySet()
                .stream()
                .map(each -> Holding.of(each.getKey(), each.getValue()))
                .sorted(Comparator.comparingLong(Holding::gpus)
                        .thenComparingLong(Holding::cpus)
                        .thenComparingLong(Holding::waiting)
                        .reversed()
                        .thenComparing(Holding::name))
                .limit(LINES)
                .toList();
    }

    private static Machines machines(List<NodeView> nodes, List<JobView> queue, Instant now) {
        Map<String, Long> outages = new TreeMap<>();
        for (NodeView node : nodes) {
            NodeStatus.Outage outage = node.outage();
            if (Condition.of(node) == Condition.OUT)
                outages.merge(outage == null ? NodeCard.state(node) : outage.reason(), 1L, Long::sum);
        }
        return new Machines(
                nodes.size(),
                Use.of(nodes),
                nodes.size() > MAX_CARDS ? List.of() : NodeCard.of(nodes, queue, now),
                NodeMap.of(nodes, MAX_CELLS),
                outages.entrySet().stream()
                        .map(each -> new Outage(each.getKey(), each.getValue()))
                        .sorted(Comparator.comparingLong(Outage::count).reversed())
                        .limit(LINES)
                        .toList());
    }
}
