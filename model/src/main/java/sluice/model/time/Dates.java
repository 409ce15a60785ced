package sluice.model.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** Points in time as --begin, --deadline and sacct's -S and -E take them: a day, a time of day, both, or now+offset. */
public final class Dates {
    private static final Pattern RELATIVE = Pattern.compile("now\\s*(?:([+-])\\s*(\\d{1,10})\\s*([a-z]*))?");
    private static final Pattern EPOCH = Pattern.compile("uts(\\d{1,11})");
    private static final Pattern ISO_DAY = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)");
    private static final Pattern CLOCK = Pattern.compile("(\\d\\d?):(\\d\\d?)(?::(\\d\\d?))?\\s*([ap]m)?");
    private static final Pattern MONTH_DAY = Pattern.compile("(\\d\\d?)[/.](\\d\\d?)(?:[/.](\\d\\d))?");
    private static final Pattern PACKED_DAY = Pattern.compile("(\\d\\d)(\\d\\d)(\\d\\d)?");
    private static final Pattern NAMED_DAY = Pattern.compile("today|tomorrow");
    private static final Pattern NAMED_HOUR = Pattern.compile("midnight|elevenses|noon|fika|teatime");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s-]+|t");
    private static final Map<String, Integer> HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final Map<String, Integer> UNIT_SECONDS =
            Map.of("", 1, "second", 1, "minute", 60, "hour", 3600, "day", 86_400, "week", 604_800);
    private static final int CENTURY = 2000;
    private static final Instant LATEST = Instant.parse("9999-12-30T00:00:00Z");

    private final String text;
    private final ZonedDateTime now;
    private final boolean past;
    private final Matcher token;
    private @Nullable LocalDate day;
    private @Nullable MonthDay dayOfAnyYear;
    private @Nullable LocalTime time;
    /** How much of the text is known to be well formed. */
    private int accepted;

    private Dates(String text, Instant now, ZoneId zone, boolean past) {
        this.text = text;
        this.now = now.atZone(zone);
        this.past = past;
        this.token = SEPARATOR.matcher(text.strip().toLowerCase(Locale.ROOT));
    }

    /** A time without a day, or a day without a year, is its next occurrence. */
    public static Instant parse(String text, Instant now, ZoneId zone) {
        return new Dates(text, now, zone, false).read();
    }

    /** A time without a day is today's, and a day in a month still to come is last year's. */
    public static Instant parsePast(String text, Instant now, ZoneId zone) {
        return new Dates(text, now, zone, true).read();
    }

    /** Slurm's line about a text that these methods refuse. It tells where the reading stopped. */
    public static String complaint(String text) {
        var dates = new Dates(text, Instant.EPOCH, ZoneOffset.UTC, false);
        int position = 0;
        try {
            dates.read();
        } catch (Refused _) {
            position = dates.accepted;
        }
        return "Invalid time specification (pos=" + position + "): " + text;
    }

    private Instant read() {
        try {
            Instant result = readAnyForm();
            if (result.isAfter(LATEST)) throw malformed();
            return result.isBefore(Instant.EPOCH) ? Instant.EPOCH : result;
        } catch (DateTimeException _) {
            throw malformed();
        }
    }

    private Instant readAnyForm() {
        if (token.usePattern(RELATIVE).matches()) return relative();
        if (token.usePattern(EPOCH).matches()) return Instant.ofEpochSecond(Long.parseLong(token.group(1)));
        while (token.regionStart() < token.regionEnd()) {
            accepted = token.regionStart();
            readToken();
            token.region(token.end(), token.regionEnd());
        }
        return resolve().atZone(now.getZone()).toInstant();
    }

    private Instant relative() {
        if (token.group(1) == null) return Instant.ofEpochSecond(now.toEpochSecond());
        accepted = token.end(1);
        String unit = token.group(3);
        Integer seconds =
                UNIT_SECONDS.get(unit.length() > 1 && unit.endsWith("s") ? unit.substring(0, unit.length() - 1) : unit);
        if (seconds == null) throw malformed();
        return Instant.ofEpochSecond(now.toEpochSecond() + Long.parseLong(token.group(1) + token.group(2)) * seconds);
    }

    private void readToken() {
        boolean needsDay = day == null && dayOfAnyYear == null;
        if (needsDay && sees(ISO_DAY)) {
            accepted = token.start(2);
            YearMonth month = YearMonth.of(number(1), number(2));
            accepted = token.start(3);
            day = month.atDay(number(3));
        } else if (time == null && sees(CLOCK)) {
            time = LocalTime.of(hourOfDay(number(1), token.group(4)), number(2), number(3));
        } else if (needsDay && (sees(MONTH_DAY) || sees(PACKED_DAY))) {
            if (token.group(3) == null) dayOfAnyYear = MonthDay.of(number(1), number(2));
            else day = LocalDate.of(CENTURY + number(3), number(1), number(2));
        } else if (needsDay && sees(NAMED_DAY)) {
            day = now.toLocalDate().plusDays(token.group().equals("today") ? 0 : 1);
        } else if (time == null && sees(NAMED_HOUR)) {
            time = LocalTime.of(Objects.requireNonNull(HOURS.get(token.group())), 0);
        } else if (!sees(SEPARATOR)) {
            throw malformed();
        }
    }

    private int hourOfDay(int hour, @Nullable String half) {
        if (half == null) return hour;
        if (hour > 12) throw malformed();
        return hour % 12 + (half.equals("pm") ? 12 : 0);
    }

    private LocalDateTime resolve() {
        LocalTime clock = time == null ? LocalTime.MIDNIGHT : time;
        if (day != null) return day.atTime(clock);
        if (dayOfAnyYear != null) {
            LocalDateTime thisYear = dayOfAnyYear.atYear(now.getYear()).atTime(clock);
            if (past) return thisYear.getMonthValue() > now.getMonthValue() ? thisYear.minusYears(1) : thisYear;
            return thisYear.isAfter(now.toLocalDateTime())
                    ? thisYear
                    : dayOfAnyYear.atYear(now.getYear() + 1).atTime(clock);
        }
        if (time == null) throw malformed();
        LocalDateTime today = now.toLocalDate().atTime(clock);
        return past || today.isAfter(now.toLocalDateTime()) ? today : today.plusDays(1);
    }

    private boolean sees(Pattern pattern) {
        return token.usePattern(pattern).lookingAt();
    }

    private int number(int group) {
        return token.group(group) == null ? 0 : Integer.parseInt(token.group(group));
    }

    private Refused malformed() {
        return new Refused(
                Code.BAD_VALUE,
                Excerpt.of(text) + " is not a date or a time.",
                "Write it like 2030-01-31T16:00, 16:00, tomorrow or now+2hours.");
    }
}
