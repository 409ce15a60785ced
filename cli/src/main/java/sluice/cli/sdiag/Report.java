package sluice.cli.sdiag;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Statistics;
import sluice.api.Statistics.Requests;
import sluice.api.Statistics.Series;

/** Slurm's layout, since monitoring scripts read it, without the lines for what Sluice does not have or count. */
record Report(ZoneId zone) {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US);
    private static final String RULE = "*".repeat(55) + "\n";

    String of(Statistics all, Comparator<Requests> order) {
        return RULE
                + "sdiag output at " + date(all.now()) + "\n"
                + "Data since      " + date(all.since()) + "\n"
                + RULE
                + "Server thread count:  " + all.activeRequests() + "\n\n"
                + jobs(all)
                + cycles(all)
                + plans(all.plans())
                + commits(all.commits())
                + "Remote Procedure Call statistics by message type\n"
                + requests("\t%-40s(%5d) count:%-6d ave_time:%-6d total_time:%d\n", all.byType(), order)
                + "\nRemote Procedure Call statistics by user\n"
                + requests("\t%-16s(%8d) count:%-6d ave_time:%-6d total_time:%d\n", all.byUser(), order);
    }

    private String jobs(Statistics all) {
        Statistics.Jobs jobs = all.jobs();
        return """
                Jobs submitted: %d
                Jobs started:   %d
                Jobs completed: %d
                Jobs canceled:  %d
                Jobs failed:    %d

                Job states ts:  %s
                Jobs pending:   %d
                Jobs running:   %d

                """.formatted(
                        jobs.submitted(),
                        jobs.started(),
                        jobs.completed(),
                        jobs.cancelled(),
                        jobs.failed(),
                        date(all.now()),
                        jobs.pending(),
                        jobs.running());
    }

    private static String cycles(Statistics all) {
        Series cycles = all.cycles();
        return """
                Main schedule statistics (microseconds):
                \tLast cycle:   %d
                \tMax cycle:    %d
                \tTotal cycles: %d
                \tMean cycle:   %d
                \tCycles per minute: %d
                \tLast queue length: %d

                """.formatted(
                        cycles.lastMicros(),
                        cycles.maxMicros(),
                        cycles.count(),
                        cycles.meanMicros(),
                        all.cyclesPerMinute(),
                        all.jobs().pending());
    }

    private String plans(Series plans) {
        return """
                Backfilling stats
                \tTotal cycles: %d
                \tLast cycle when: %s
                \tLast cycle: %d
                \tMax cycle:  %d
                \tMean cycle: %d
                \tLast depth cycle: %d
                \tDepth Mean: %d

                """.formatted(
                        plans.count(),
                        date(plans.lastAt()),
                        plans.lastMicros(),
                        plans.maxMicros(),
                        plans.meanMicros(),
                        plans.lastItems(),
                        plans.meanItems());
    }

    private static String commits(Series commits) {
        return """
                Commit statistics (microseconds):
                \tTotal commits: %d
                \tLast commit:   %d
                \tMax commit:    %d
                \tMean commit:   %d
                \tRequests and reports committed: %d

                """.formatted(
                commits.count(), commits.lastMicros(), commits.maxMicros(), commits.meanMicros(), commits.totalItems());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The arguments are always these five.
    private static String requests(String layout, List<Requests> rows, Comparator<Requests> order) {
        return rows.stream()
                .sorted(order)
                .map(row -> layout.formatted(
                        row.name(), Integer.toUnsignedLong(row.id()), row.count(), row.meanMicros(), row.totalMicros()))
                .collect(Collectors.joining());
    }

    private String date(@Nullable Instant moment) {
        return moment == null ? "N/A" : DATE.format(moment.atZone(zone)) + " (" + moment.getEpochSecond() + ")";
    }
}
