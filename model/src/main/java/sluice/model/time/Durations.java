package sluice.model.time;

import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;

/** Lengths of time in Slurm's spellings. */
public final class Durations {
    private static final String UNLIMITED = "UNLIMITED";
    private static final String INVALID = "INVALID";
    private static final Set<String> UNLIMITED_WORDS = Set.of("-1", "INFINITE", UNLIMITED);
    private static final Pattern FORM = Pattern.compile("(?:(\\d+)-)?(\\d+)(?::(\\d+))?(?::(\\d+))?");
    private static final long[] FIELD_SECONDS = {3600, 60, 1};
    private static final long DAY_SECONDS = 86_400;

    private Durations() {}

    /**
     * Reads M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. -1, INFINITE and UNLIMITED give the duration of
     * {@link TimeLimit#UNLIMITED}.
     */
    public static Duration parse(String text) {
        if (UNLIMITED_WORDS.contains(text.toUpperCase(Locale.ROOT))) return TimeLimit.UNLIMITED.duration();
        Matcher form = FORM.matcher(text.endsWith("-") ? text + "0" : text);
        if (!form.matches()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    Excerpt.of(text) + " is not a length of time.",
                    "Write minutes (90), hours:minutes:seconds (1:30:00) or days-hours (2-12).");
        }
        boolean startsWithHours = form.group(1) != null || form.group(4) != null;
        long seconds = field(form.group(1)) * DAY_SECONDS;
        for (int group = 2, unit = startsWithHours ? 0 : 1; unit < FIELD_SECONDS.length; group++, unit++) {
            seconds += field(form.group(group)) * FIELD_SECONDS[unit];
        }
        if (seconds > (TimeLimit.UNLIMITED.minutes() - 1) * 60L) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    Excerpt.of(text) + " is over the limit of " + (TimeLimit.UNLIMITED.minutes() - 1) + " minutes.",
                    "For no limit, write UNLIMITED.");
        }
        return Duration.ofSeconds(seconds);
    }

    /** As squeue prints it: {@code 2:00}, {@code 1:30:00}, {@code 1-00:00:00}. */
    public static String compact(Duration duration) {
        if (duration.isZero()) return "0:00"; // Every waiting job's.
        if (duration.isNegative() || duration.toDays() > 0) return padded(duration);
        if (duration.toHours() > 0) return duration.toHours() + ":" + minutesAndSeconds(duration);
        return duration.toMinutes() + ":" + Digits.padded(duration.toSecondsPart(), 2);
    }

    public static String compact(TimeLimit limit) {
        return limit.isUnlimited() ? UNLIMITED : compact(limit.duration());
    }

    /** As sacct and scontrol print it: {@code [D-]HH:MM:SS}. */
    public static String padded(Duration duration) {
        if (duration.isNegative()) return INVALID;
        String clock = Digits.padded(duration.toHoursPart(), 2) + ":" + minutesAndSeconds(duration);
        return duration.toDays() > 0 ? duration.toDays() + "-" + clock : clock;
    }

    public static String padded(TimeLimit limit) {
        return limit.isUnlimited() ? UNLIMITED : padded(limit.duration());
    }

    /** As sacct prints TotalCPU: {@code MM:SS.mmm} for some time under an hour, and otherwise padded. */
    public static String cpuTime(Duration duration) {
        if (!duration.isPositive() || duration.toHours() > 0) return padded(duration);
        return minutesAndSeconds(duration) + "." + Digits.padded(duration.toMillisPart(), 3);
    }

    private static String minutesAndSeconds(Duration duration) {
        return Digits.padded(duration.toMinutesPart(), 2) + ":" + Digits.padded(duration.toSecondsPart(), 2);
    }

    /** Capped well above the limit and well below overflow. */
    private static long field(@Nullable String digits) {
        return digits == null ? 0 : Math.min(Digits.value(digits), 1L << 40);
    }
}
