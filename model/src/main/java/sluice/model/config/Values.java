package sluice.model.config;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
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
        boolean kilo = value.endsWith("k") || value.endsWith("K");
        long number = Digits.value(kilo ? value.substring(0, value.length() - 1) : value);
        if (kilo && number > 0) number = Math.min(number, Integer.MAX_VALUE) * 1024;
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

    static <E extends Enum<E>> E choice(Class<E> type, String value) {
        List<String> names = Stream.of(type.getEnumConstants()).map(Enum::name).toList();
        int index = names.indexOf(value.toUpperCase(Locale.ROOT));
        if (index >= 0) return type.getEnumConstants()[index];
        throw notOneOf(value, String.join(", ", names.subList(0, names.size() - 1)) + " or " + names.getLast());
    }

    /** Reads {@code kind/name} or {@code name}. Slurm may have more plugins of a kind, so another name is no mistake. No name gives the first. */
    static <E extends Enum<E>> E plugin(String key, Class<E> type, String value) {
        String name = value.substring(value.indexOf('/') + 1);
        return Stream.of(type.getEnumConstants())
                .filter(plugin -> name.isEmpty() || plugin.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> KeyTable.notSupported(key + "=" + value));
    }

    static @Nullable String program(String value) {
        return value.isEmpty() ? null : value;
    }

    static <T> Set<T> plus(Set<T> set, T member) {
        var more = new HashSet<>(set);
        more.add(member);
        return more;
    }

    static void checkRoom(int count, int limit, String things) {
        if (count <= limit) return;
        throw new Refused(
                Code.OVER_LIMIT, "The cluster is over the limit of " + limit + " " + things + ".", "Define fewer.");
    }

    static Refused definedTwice(String kind, String name) {
        return new Refused(
                Code.BAD_VALUE, "The " + kind + " " + Excerpt.of(name) + " is defined twice.", "Keep one of the two.");
    }

    static boolean isUnlimited(String value) {
        return value.equalsIgnoreCase("UNLIMITED") || value.equalsIgnoreCase("INFINITE") || value.equals("-1");
    }

    static Refused notOneOf(String value, String choices) {
        return new Refused(Code.BAD_VALUE, Excerpt.of(value) + " is not a possible value.", "Give " + choices + ".");
    }
}
