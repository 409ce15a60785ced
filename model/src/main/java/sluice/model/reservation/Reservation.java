package sluice.model.reservation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;
import sluice.model.feature.Constraint;
import sluice.model.gres.Licence;

/**
 * Whole nodes and licences that only some jobs may use for a while. One that repeats holds its present or next
 * occurrence.
 *
 * @param nodeCount how many nodes it is to have; they are chosen for it unless it has {@link Flag#SPEC_NODES}
 * @param partition where its nodes are chosen, and where its jobs go unless they name another
 * @param zone in which it repeats, so that it keeps its hour when the clocks change
 * @param floatsBy with {@link Flag#TIME_FLOAT}: how far ahead of the present it always starts
 * @param purgeAfter it is deleted once it has been active and without jobs for so long
 * @param idleSince when it was first seen to be so
 * @param begun its start has been acted on
 */
@RecordBuilder
public record Reservation(
        String name,
        Instant start,
        Duration length,
        List<String> nodes,
        int nodeCount,
        List<Licence> licences,
        @Nullable String partition,
        @Nullable Constraint features,
        Audience audience,
        Set<Flag> flags,
        String zone,
        @Nullable Duration floatsBy,
        @Nullable Duration purgeAfter,
        @Nullable Instant idleSince,
        boolean begun,
        @Nullable String comment)
        implements Entry, ReservationBuilder.With {
    /** What Duration=UNLIMITED stands for, as in Slurm. */
    public static final Duration LONGEST = Duration.ofDays(365);

    /** In the order in which they are shown. */
    public enum Flag {
        MAINT,
        FLEX,
        OVERLAP,
        IGNORE_JOBS,
        HOURLY,
        DAILY,
        WEEKDAY,
        WEEKEND,
        WEEKLY,
        SPEC_NODES,
        ALL_NODES,
        ANY_NODES,
        STATIC,
        PART_NODES,
        TIME_FLOAT,
        REPLACE,
        REPLACE_DOWN,
        NO_HOLD_JOBS_AFTER_END,
        MAGNETIC,
        USER_DELETE;

        public static final Set<Flag> REPEATING = Set.of(HOURLY, DAILY, WEEKDAY, WEEKEND, WEEKLY);
    }

    /** One occurrence, without its end. */
    public record Span(Instant from, Instant until) {
        public boolean overlaps(Span other) {
            return from.isBefore(other.until) && other.from.isBefore(until);
        }
    }

    public Reservation {
        nodes = List.copyOf(nodes);
        licences = List.copyOf(licences);
        flags = Collections.unmodifiableSet(new TreeSet<>(flags));
    }

    /** It has nothing, for nobody, and no length. */
    public static Reservation named(String name, Instant start, ZoneId zone) {
        return new Reservation(
                name,
                start,
                Duration.ZERO,
                List.of(),
                0,
                List.of(),
                null,
                null,
                Audience.NOBODY,
                Set.of(),
                zone.getId(),
                null,
                null,
                null,
                false,
                null);
    }

    @Override
    public String key() {
        return name;
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    public Reservation withFlag(Flag flag, boolean set) {
        var changed = new HashSet<>(flags);
        if (set) changed.add(flag);
        else changed.remove(flag);
        return withFlags(changed);
    }

    public Span span(Instant now) {
        Instant from = floatsBy == null ? start : now.plus(floatsBy);
        return new Span(from, from.plus(length));
    }

    public boolean isActive(Instant now) {
        Span span = span(now);
        return !span.from().isAfter(now) && span.until().isAfter(now);
    }

    public boolean repeats() {
        return !Collections.disjoint(flags, Flag.REPEATING);
    }

    /** The occurrences that start before {@code horizon}, and always the first. */
    public List<Span> spans(Instant now, Instant horizon) {
        var spans = new ArrayList<>(List.of(span(now)));
        if (!repeats()) return spans;
        for (Instant from = after(start); from.isBefore(horizon); from = after(from)) {
            spans.add(new Span(from, from.plus(length)));
        }
        return spans;
    }

    /** The same reservation at its next occurrence. */
    public Reservation next() {
        return withStart(after(start)).withBegun(false).withIdleSince(null);
    }

    private Instant after(Instant occurrence) {
        if (has(Flag.HOURLY)) return occurrence.plus(Duration.ofHours(1));
        ZonedDateTime day = occurrence.atZone(ZoneId.of(zone)).plusDays(has(Flag.WEEKLY) ? 7 : 1);
        while ((has(Flag.WEEKDAY) && isWeekend(day)) || (has(Flag.WEEKEND) && !isWeekend(day))) day = day.plusDays(1);
        return day.toInstant();
    }

    private static boolean isWeekend(ZonedDateTime day) {
        return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    }
}
