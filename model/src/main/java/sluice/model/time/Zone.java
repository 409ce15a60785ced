package sluice.model.time;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A time zone as the C library reads TZ, with the abbreviations that a POSIX rule gives its two seasons. */
record Zone(
        ZoneId id, @Nullable String standardName, @Nullable String summerName) {
    private static final Zone UTC = new Zone(ZoneOffset.UTC, "UTC", "UTC");
    private static final String DATABASE_DIRECTORY = "zoneinfo/";
    private static final String MACHINE_ZONE_FILE = "/etc/localtime";

    static Zone of(@Nullable String tz) {
        if (tz == null) return named(ZoneId.systemDefault());
        String name = tz.startsWith(":") ? tz.substring(1) : tz;
        if (name.equals(MACHINE_ZONE_FILE)) return named(ZoneId.systemDefault());
        int directory = name.lastIndexOf(DATABASE_DIRECTORY);
        if (directory >= 0) name = name.substring(directory + DATABASE_DIRECTORY.length());
        // POSIX first: Java would read UTC+3 as east of Greenwich, where TZ means west.
        Zone posix = PosixZones.parse(name);
        if (posix != null) return posix;
        if (name.isEmpty() || !Character.isLetter(name.charAt(0))) return UTC;
        try {
            return named(ZoneId.of(name, ZoneId.SHORT_IDS));
        } catch (DateTimeException _) {
            return UTC;
        }
    }

    String abbreviationAt(ZonedDateTime time) {
        String name = id.getRules().isDaylightSavings(time.toInstant()) ? summerName : standardName;
        return name != null
                ? name
                : DateTimeFormatter.ofPattern("zzz", Locale.US).format(time);
    }

    private static Zone named(ZoneId id) {
        return new Zone(id, null, null);
    }
}
