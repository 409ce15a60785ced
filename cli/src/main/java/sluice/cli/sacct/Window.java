package sluice.cli.sacct;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.api.Accounting;
import sluice.cli.command.Exit;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.refusal.Refused;
import sluice.model.time.Dates;
import sluice.model.time.TimeStyle;

/** The period that sacct searches. Both ends are included, and {@code to} takes in all of its second. */
record Window(Instant from, Instant to) {
    private static final Duration REST_OF_SECOND = Duration.ofSeconds(1).minusNanos(1);

    /** Without -S it opens at midnight; with -j, at the epoch; with -s alone, now. With -s and no -E it is an instant. */
    static Window of(Settings settings, Instant now, ZoneId zone) {
        boolean byState = !settings.states.isEmpty();
        Instant from;
        if (settings.start != null) from = parse(settings.start, now, zone);
        else if (!settings.jobs.isEmpty()) from = Instant.EPOCH;
        else if (byState) from = now;
        else from = LocalDate.ofInstant(now, zone).atStartOfDay(zone).toInstant();

        Instant to;
        if (settings.end != null) to = parse(settings.end, now, zone);
        else to = byState && settings.start != null ? from : now;

        var window = new Window(from, to.truncatedTo(ChronoUnit.SECONDS).plus(REST_OF_SECOND));
        if (window.from.isAfter(window.to)) {
            TimeStyle times = TimeStyle.of(Map.of("TZ", zone.getId()));
            throw Exit.error(
                            1,
                            "Start time (%s) requested is after end time (%s)."
                                    .formatted(times.format(from, now), times.format(to, now)))
                    .explained("Give both --starttime and --endtime.");
        }
        return window;
    }

    private static Instant parse(String text, Instant now, ZoneId zone) {
        try {
            return Dates.parsePast(text, now, zone).truncatedTo(ChronoUnit.SECONDS);
        } catch (Refused refused) {
            throw Exit.verbatim(1, Dates.complaint(text))
                    .explained(refused.refusal().explanation());
        }
    }

    /** Whether any of a period lies within this one. It has not begun if {@code start} is null, nor ended if {@code end} is. */
    boolean overlaps(@Nullable Instant start, @Nullable Instant end) {
        return start != null && !start.isAfter(to) && (end == null || !end.isBefore(from));
    }

    /** Whether the job was in this state at some time within the window. */
    boolean sawIn(JobState state, Job job) {
        Instant started = Accounting.started(job);
        Instant ended = Accounting.ended(job);
        return switch (state) {
            case PENDING -> overlaps(job.eligible(), started != null ? started : ended);
            case RUNNING -> overlaps(started, ended);
            case SUSPENDED -> job.phase() instanceof Phase.Suspended suspended && overlaps(suspended.since(), null);
            default -> job.state() == state && overlaps(ended, ended);
        };
    }
}
