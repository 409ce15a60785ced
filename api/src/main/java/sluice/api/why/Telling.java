package sluice.api.why;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.resource.Totals;
import sluice.model.size.Sizes;

/** The lines about one job as they are gathered, and the phrases that they have in common. */
final class Telling {
    private static final int MAX_LISTED = 5;

    final Explainer reader;
    final Cluster cluster;
    final JobView view;
    final Job job;
    final Instant now;
    private final StringBuilder text = new StringBuilder();

    Telling(Explainer reader, JobView view) {
        this.reader = reader;
        this.view = view;
        cluster = reader.cluster();
        job = view.job();
        now = reader.now();
    }

    /** Whether the caller may see what is private to the job's owner. */
    boolean isOwn() {
        return cluster.caller().mayControl(job.owner());
    }

    String id() {
        return job.displayId(reader.taskListLength());
    }

    /** How a command names this record, without brackets that a shell would read. */
    String operand() {
        return job.count() > 1 ? job.family().toString() : job.displayId().replaceAll("[\\[\\]]|%\\d+", "");
    }

    /** Reasons and output are other people's text, which must not drive the reader's terminal. */
    void say(String line) {
        text.append(line.replaceAll("[\\p{Cc}&&[^\\t]]", "?")).append('\n');
    }

    <T> void list(List<T> items, Function<T, String> line) {
        items.stream().limit(MAX_LISTED).forEach(item -> say("  " + line.apply(item)));
        if (items.size() > MAX_LISTED) say("  and " + (items.size() - MAX_LISTED) + " more");
    }

    String time(@Nullable Instant moment) {
        return moment == null ? "" : reader.times().format(moment, now);
    }

    /** Such as {@code 2030-01-31T16:00:00 (in 12:30)}. */
    String when(Instant moment) {
        Duration ahead = Duration.between(now, moment);
        return time(moment) + (ahead.toSeconds() > 0 ? " (in " + span(ahead) + ")" : "");
    }

    /** Such as {@code job 7 of ada, running on n1 until ...}; the id alone if the caller may not see it. */
    String other(JobId id) {
        return cluster.job(id).map(this::other).orElse("a job of another user");
    }

    String other(JobView other) {
        Job it = other.job();
        String who = "job " + it.displayId(reader.taskListLength())
                + (it.owner().uid() == cluster.caller().user().uid()
                        ? ""
                        : " of " + it.owner().name());
        Instant end = it.latestEnd();
        Instant start = other.expectedStart();
        return who
                + switch (it.state()) {
                    case PENDING ->
                        ", waiting (" + other.reason().text() + ")" + (start == null ? "" : " until " + when(start));
                    case RUNNING ->
                        (it.graceEnds() == null ? ", running with " : ", preempted but still running with ")
                                + size(it.size()) + " on " + HostList.foldSorted(it.nodes())
                                + (end == null ? " and no time limit" : " until " + when(end) + " at the latest");
                    default -> ", " + it.state();
                };
    }

    static String size(Totals totals) {
        var parts = new ArrayList<>(List.of(counted(totals.cpus(), "CPU")));
        if (totals.memoryMiB() > 0) parts.add(Sizes.formatMiB(totals.memoryMiB()) + " of memory");
        totals.gres()
                .forEach(gres ->
                        parts.add(gres.isGpu() ? counted(gres.count(), "GPU") : gres.count() + " " + gres.name()));
        return parts.size() == 1
                ? parts.getFirst()
                : String.join(", ", parts.subList(0, parts.size() - 1)) + " and " + parts.getLast();
    }

    static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }

    /** Such as {@code 2 h 5 min}: the two largest units. */
    static String span(Duration length) {
        if (length.toDays() > 0) return length.toDays() + " d " + length.toHoursPart() + " h";
        if (length.toHours() > 0) return length.toHours() + " h " + length.toMinutesPart() + " min";
        return length.toMinutes() > 0 ? length.toMinutes() + " min" : length.toSeconds() + " s";
    }

    String text() {
        return text.toString();
    }
}
