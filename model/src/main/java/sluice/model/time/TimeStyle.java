package sluice.model.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;

/** How one caller wants dates shown, as their SLURM_TIME_FORMAT and TZ say. */
public final class TimeStyle {
    private static final String STANDARD = "standard";
    private static final String RELATIVE = "relative";
    private static final int DAYS_NAMED_BY_WEEKDAY = 6;

    private final String format;
    private final Zone zone;

    private TimeStyle(String format, Zone zone) {
        this.format = format;
        this.zone = zone;
    }

    /** Never refuses: as in Slurm, a format that makes no sense means the standard one, and such a zone means UTC. */
    public static TimeStyle of(Map<String, String> callerEnvironment) {
        String format = callerEnvironment.getOrDefault("SLURM_TIME_FORMAT", STANDARD);
        boolean usable =
                format.equals(RELATIVE) || (format.contains("%") && format.length() <= Strftime.MAX_FORMAT_LENGTH);
        return new TimeStyle(usable ? format : STANDARD, Zone.of(callerEnvironment.get("TZ")));
    }

    public ZoneId zone() {
        return zone.id();
    }

    public String format(Instant time, Instant now) {
        if (format.equals(STANDARD)) return standard(LocalDateTime.ofInstant(time, zone.id()));
        ZonedDateTime local = time.atZone(zone.id());
        return Strftime.format(
                format.equals(RELATIVE) ? relativeFormat(local, now.atZone(zone.id())) : format, local, zone);
    }

    /** Written out by hand because a listing prints this for every job. */
    private static String standard(LocalDateTime time) {
        var text = new StringBuilder().append(time.getYear());
        appendField(text, '-', time.getMonthValue());
        appendField(text, '-', time.getDayOfMonth());
        appendField(text, 'T', time.getHour());
        appendField(text, ':', time.getMinute());
        appendField(text, ':', time.getSecond());
        return text.toString();
    }

    private static void appendField(StringBuilder text, char separator, int value) {
        text.append(separator).append((char) ('0' + value / 10)).append((char) ('0' + value % 10));
    }

    private static String relativeFormat(ZonedDateTime time, ZonedDateTime now) {
        if (time.getYear() != now.getYear()) return "%-d %b %Y";
        int daysAhead = time.getDayOfYear() - now.getDayOfYear();
        return switch (daysAhead) {
            case -1 -> "Ystday %H:%M";
            case 0 -> "%H:%M:%S";
            case 1 -> "Tomorr %H:%M";
            default -> daysAhead > 0 && daysAhead <= DAYS_NAMED_BY_WEEKDAY ? "%a %H:%M" : "%-d %b %H:%M";
        };
    }
}
