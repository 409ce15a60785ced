package sluice.web.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.hostlist.HostList;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;

/** The running jobs that end first, the waiting ones that are planned to start first, and the reservations. */
record Timeline(
        FirstJobs running,
        Plan planned,

        @Described("Waiting tasks that have no expected start.")
        long unplanned,

        List<Booking> reservations,
        List<String> users,
        List<String> partitions) {
    private static final int ROWS = 40;
    private static final Duration HORIZON = Duration.ofDays(7);

    record Plan(long count, List<PlannedJob> first) {}

    record PlannedJob(
            JobJson job,

            @Described("A host list; empty until its nodes are chosen.")
            String nodes) {}

    record Booking(String name, String nodes, Instant from, Instant until) {}

    static Timeline of(Cluster cluster, JobFilter filter, Instant now) {
        List<JobView> queue = cluster.queue();
        List<JobView> matching = queue.stream().filter(filter::matches).toList();
        var running = Foremost.of(matching.stream().filter(Stage.RUNNING::has), ROWS, JobOrder.FIRST_TO_END);
        List<JobView> planned = matching.stream()
                .filter(view -> Stage.WAITING.has(view) && view.expectedStart() != null)
                .toList();
        List<PlannedJob> next = Foremost.of(planned.stream(), ROWS, JobOrder.FIRST_TO_START).list().stream()
                .map(view -> new PlannedJob(JobJson.of(view, now), HostList.foldSorted(view.plannedNodes())))
                .toList();
        return new Timeline(
                FirstJobs.of(running.offered(), running, now),
                new Plan(planned.size(), next),
                Stage.WAITING.count(matching) - Stage.WAITING.count(planned),
                bookings(cluster, filter.node(), now),
                Offered.users(cluster, queue.stream()),
                Offered.partitions(cluster));
    }

    /** Of one that repeats, the present or next occurrence. */
    private static List<Booking> bookings(Cluster cluster, String node, Instant now) {
        return cluster.reservations().stream()
                .filter(each -> node.isEmpty() || each.nodes().contains(node))
                .filter(each -> each.span(now).from().isBefore(now.plus(HORIZON)))
                .sorted(Comparator.comparing(each -> each.span(now).from()))
                .limit(ROWS)
                .map(each -> new Booking(
                        each.name(),
                        HostList.foldSorted(each.nodes()),
                        each.span(now).from(),
                        each.span(now).until()))
                .toList();
    }
}
