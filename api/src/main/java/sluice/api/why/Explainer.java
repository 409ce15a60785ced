package sluice.api.why;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.time.TimeStyle;

/**
 * Explains jobs to one reader. It reads only through {@link Cluster}, which has taken out whatever is private to others.
 *
 * @param taskListLength the room for an array's list of tasks; 0 for no limit
 * @param lastLines of the file at a path, as far as the reader may open it; none leaves a failed job's output out
 */
public record Explainer(
        Cluster cluster, Instant now, TimeStyle times, int taskListLength, Function<String, List<String>> lastLines) {
    private static final int MAX_EXPLAINED = 5;

    /** A paragraph for each of a job's records. Its lines end in a newline, and the items of a list are indented. */
    public List<String> explain(List<JobView> records) {
        return oneOfEachKind(records).stream().map(this::paragraph).toList();
    }

    private String paragraph(JobView view) {
        var account = new Telling(this, view);
        switch (view.job().phase()) {
            case Phase.Pending _ -> new Waiting(account).tell();
            case Phase.Running _, Phase.Suspended _, Phase.Stopping _ -> new UnderWay(account).tell();
            case Phase.Ended _ -> new Postmortem(account).tell();
        }
        return account.text();
    }

    /** Of an array, the first task that waits or has failed in each way; the others only if there is none. */
    private static List<JobView> oneOfEachKind(List<JobView> records) {
        if (records.isEmpty() || records.getFirst().job().array() == null) return records;
        var kinds = new LinkedHashMap<List<Object>, JobView>();
        for (JobView view : records) {
            Job job = view.job();
            if (job.state() == JobState.COMPLETED || job.state() == JobState.RUNNING) continue;
            kinds.putIfAbsent(List.of(job.state(), view.reason(), Accounting.exit(job)), view);
        }
        return (kinds.isEmpty()
                        ? records.stream().limit(1)
                        : kinds.values().stream().limit(MAX_EXPLAINED))
                .toList();
    }
}
