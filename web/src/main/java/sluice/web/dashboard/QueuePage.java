package sluice.web.dashboard;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;
import sluice.web.route.Query;

/** A page of the queue, of the jobs that have lately finished, or of one array's tasks. */
record QueuePage(
        List<JobJson> jobs,
        Paging page,

        @Described("Tasks that pass every filter but `state`. Finished ones are counted only for an array.")
        StageCounts counts,

        List<String> users,
        List<String> partitions) {
    private static final int ROWS = 50;

    record StageCounts(long running, long waiting, long held, long finished, long failed) {
        static StageCounts of(List<JobView> jobs) {
            return new StageCounts(
                    Stage.RUNNING.count(jobs),
                    Stage.WAITING.count(jobs),
                    Stage.HELD.count(jobs),
                    Stage.FINISHED.count(jobs),
                    Stage.FAILED.count(jobs));
        }
    }

    static QueuePage of(Cluster cluster, Query query, Instant now) {
        JobFilter filter = JobFilter.read(query);
        Stage stage = Choices.read(query, "state", Stage.class).orElse(Stage.ACTIVE);
        int offset = Paging.offset(query);
        Optional<JobRef> array =
                query.number("array", 1, Integer.MAX_VALUE).map(id -> JobRef.of(new JobId(id.intValue())));
        List<JobView> all = array.map(ref -> cluster.find(List.of(ref))).orElseGet(cluster::queue);
        List<JobView> matching = all.stream().filter(filter::matches).toList();

        List<JobView> first;
        Paging page;
        if (array.isEmpty() && (stage == Stage.FINISHED || stage == Stage.FAILED)) {
            first = LatestEnded.find(
                    cluster, now, filter, stage == Stage.FAILED ? Stage.FAILURES : Set.of(), offset + ROWS + 1);
            page = new Paging(offset, ROWS, null, first.size() > offset + ROWS);
        } else {
            var foremost = Foremost.of(matching.stream().filter(stage::has), offset + ROWS, JobOrder.read(query, now));
            first = foremost.list();
            page = Paging.of(offset, ROWS, foremost.offered());
        }
        return new QueuePage(
                page.cut(first).stream().map(view -> JobJson.of(view, now)).toList(),
                page,
                StageCounts.of(matching),
                Offered.users(cluster, Stream.concat(all.stream(), first.stream())),
                Offered.partitions(cluster));
    }
}
