package sluice.model.time;

import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Digits;

/** The C library's strftime in the C locale, with GNU's flags and widths. What it does not know, it copies. */
final class Strftime {
    static final int MAX_FORMAT_LENGTH = 256;

    private static final Pattern CONVERSION = Pattern.compile("%([-_0^#]*)(\\d{0,2})[EO]?([A-Za-z%])");
    private static final int ABBREVIATION_LENGTH = 3;

    private record Numeric(long value, int width, char padding) {}

    private Strftime() {}

    static String format(String format, ZonedDateTime time, Zone zone) {
        return CONVERSION.matcher(format).replaceAll(match -> {
            char letter = match.group(3).charAt(0);
            String flags = match.group(1);
            int width = (int) Math.max(0, Digits.value(match.group(2)));
            Numeric number = number(letter, time);
            if (number != null) return padded(number, flags, width);
            String words = words(letter, time, zone);
            if (words == null) return Matcher.quoteReplacement(match.group());
            return Matcher.quoteReplacement(pad(cased(words, flags, letter), width, flags.contains("0") ? '0' : ' '));
        });
    }

    private static @Nullable Numeric number(char letter, ZonedDateTime time) {
        int weekday = time.getDayOfWeek().getValue();
        int hourOfHalfDay = (time.getHour() + 11) % 12 + 1;
        return switch (letter) {
            case 'C' -> new Numeric(time.getYear() / 100, 2, '0');
            case 'd' -> new Numeric(time.getDayOfMonth(), 2, '0');
            case 'e' -> new Numeric(time.getDayOfMonth(), 2, ' ');
            case 'G' -> new Numeric(time.get(IsoFields.WEEK_BASED_YEAR), 1, '0');
            case 'g' -> new Numeric(time.get(IsoFields.WEEK_BASED_YEAR) % 100, 2, '0');
            case 'H' -> new Numeric(time.getHour(), 2, '0');
            case 'I' -> new Numeric(hourOfHalfDay, 2, '0');
            case 'j' -> new Numeric(time.getDayOfYear(), 3, '0');
            case 'k' -> new Numeric(time.getHour(), 2, ' ');
            case 'l' -> new Numeric(hourOfHalfDay, 2, ' ');
            case 'M' -> new Numeric(time.getMinute(), 2, '0');
            case 'm' -> new Numeric(time.getMonthValue(), 2, '0');
            case 'S' -> new Numeric(time.getSecond(), 2, '0');
            case 's' -> new Numeric(time.toEpochSecond(), 1, ' ');
            case 'U' -> new Numeric((time.getDayOfYear() + 6 - weekday % 7) / 7, 2, '0');
            case 'u' -> new Numeric(weekday, 1, '0');
            case 'V' -> new Numeric(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, '0');
            case 'W' -> new Numeric((time.getDayOfYear() + 7 - weekday) / 7, 2, '0');
            case 'w' -> new Numeric(weekday % 7, 1, '0');
            case 'Y' -> new Numeric(time.getYear(), 1, '0');
            case 'y' -> new Numeric(time.getYear() % 100, 2, '0');
            default -> null;
        };
    }

    private static @Nullable String words(char letter, ZonedDateTime time, Zone zone) {
        return switch (letter) {
            case 'A' -> capitalized(time.getDayOfWeek());
            case 'a' -> capitalized(time.getDayOfWeek()).substring(0, ABBREVIATION_LENGTH);
            case 'B' -> capitalized(time.getMonth());
            case 'b', 'h' -> capitalized(time.getMonth()).substring(0, ABBREVIATION_LENGTH);
            case 'c' -> format("%a %b %e %T %Y", time, zone);
            case 'D', 'x' -> format("%m/%d/%y", time, zone);
            case 'F' -> format("%Y-%m-%d", time, zone);
            case 'n' -> "\n";
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'p' -> time.getHour() < 12 ? "AM" : "PM";
            case 'R' -> format("%H:%M", time, zone);
            case 'r' -> format("%I:%M:%S %p", time, zone);
            case 'T', 'X' -> format("%H:%M:%S", time, zone);
            case 't' -> "\t";
            case 'Z' -> zone.abbreviationAt(time);
            case 'z' -> offset(time.getOffset().getTotalSeconds() / 60);
            case '%' -> "%";
            default -> null;
        };
    }

    private static String padded(Numeric number, String flags, int width) {
        String digits = Long.toString(number.value());
        if (flags.contains("-")) return pad(digits, width, ' ');
        char padding = flags.contains("0") ? '0' : number.padding();
        return pad(digits, Math.max(width, number.width()), flags.contains("_") ? ' ' : padding);
    }

    private static String cased(String words, String flags, char letter) {
        if (flags.contains("#") && (letter == 'p' || letter == 'Z')) return words.toLowerCase(Locale.ROOT);
        return flags.contains("^") || flags.contains("#") ? words.toUpperCase(Locale.ROOT) : words;
    }

    private static String pad(String text, int width, char padding) {
        return String.valueOf(padding).repeat(Math.max(0, width - text.length())) + text;
    }

    private static String offset(int minutes) {
        return (minutes < 0 ? "-" : "+") + Digits.padded(Math.abs(minutes) / 60 * 100L + Math.abs(minutes) % 60, 4);
    }

    private static String capitalized(Enum<?> constant) {
        return constant.name().charAt(0) + constant.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
