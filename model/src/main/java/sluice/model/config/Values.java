package sluice.model.config;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** The small grammars of slurm.conf's values. */
final class Values {
    private Values() {}

    static boolean yes(String value) {
        return switch (value.toUpperCase(Locale.ROOT)) {
            case "YES", "Y", "TRUE", "UP", "1" -> true;
            case "NO", "N", "FALSE", "DOWN", "0" -> false;
            default -> throw notOneOf(value, "YES or NO");
        };
    }

    static int number(String value, int least, int most) {
        long number = Digits.value(value);
        if (number < least || number > most) throw notOneOf(value, "a whole number from " + least + " to " + most);
        return (int) number;
    }

    static int number(String value) {
        return isUnlimited(value) ? Integer.MAX_VALUE : number(value, 0, Integer.MAX_VALUE);
    }

    static Duration seconds(String value) {
        return Duration.ofSeconds(number(value));
    }

    /** Zero means no amount, and takes away only one that was given for the same scope. */
    static @Nullable Memory memory(@Nullable Memory before, Memory.Scope scope, String value) {
        long mib = isUnlimited(value) ? 0 : Sizes.parseMiB(value);
        if (mib > 0) return new Memory(scope, mib);
        return before == null || before.scope() == scope ? null : before;
    }

    /** The items between commas, in lower case. */
    static List<String> flags(String value) {
        return Text.split(value.toLowerCase(Locale.ROOT), ',');
    }

    static boolean isUnlimited(String value) {
        return value.equalsIgnoreCase("UNLIMITED") || value.equalsIgnoreCase("INFINITE") || value.equals("-1");
    }

    static Refused notOneOf(String value, String choices) {
        return new Refused(Code.BAD_VALUE, Excerpt.of(value) + " is not a possible value.", "Give " + choices + ".");
    }
}
