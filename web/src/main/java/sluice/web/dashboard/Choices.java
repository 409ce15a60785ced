package sluice.web.dashboard;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import sluice.web.route.Query;

/** Query parameters that name a constant, in lower case. */
final class Choices {
    private Choices() {}

    static <E extends Enum<E>> Optional<E> read(Query query, String name, Class<E> type) {
        return query.choice(name, words(type)).map(word -> Enum.valueOf(type, word.toUpperCase(Locale.ROOT)));
    }

    static String describe(Class<? extends Enum<?>> type) {
        return "One of " + String.join(", ", words(type)) + ".";
    }

    private static String[] words(Class<? extends Enum<?>> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
    }
}
