package sluice.web.route;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import sluice.model.job.JobRef;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** A request's query parameters. A value that cannot be read is a {@link Problem} that names its parameter. */
public final class Query {
    private static final int MAX_VALUES = 1000;
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private final Map<String, List<String>> given = new HashMap<>();

    Query(String encoded, List<Route.Parameter> known) {
        List<String> names = known.stream().map(Route.Parameter::name).toList();
        for (String pair : Text.split(encoded, '&')) {
            String[] parts = pair.split("=", 2);
            String name = decode(parts[0], parts[0]);
            if (!names.contains(name)) throw Bodies.unknown(name, "parameter", name, names);
            given.computeIfAbsent(name, _ -> new ArrayList<>()).add(parts.length == 1 ? "" : decode(name, parts[1]));
        }
    }

    /** One for each time that it is given. */
    public List<String> all(String name) {
        return limited(name, given.getOrDefault(name, List.of()));
    }

    /** The same, also cut at commas, and each read by {@code parser}, which may throw {@link Refused}. */
    public <T> List<T> list(String name, Function<String, T> parser) {
        List<String> items = all(name).stream()
                .flatMap(text -> JobRef.splitList(text).stream())
                .toList();
        if (items.isEmpty() && given.containsKey(name)) throw Problem.bad(name, name + " is empty. Leave it out.");
        try {
            return limited(name, items).stream().map(parser).toList();
        } catch (Refused refused) {
            throw Problem.bad(name, refused.refusal().explanation());
        }
    }

    public Optional<String> text(String name) {
        List<String> values = all(name);
        if (values.size() > 1) throw Problem.bad(name, name + " may be given only once.");
        return values.stream().findFirst();
    }

    /** {@code least} is not negative. */
    public Optional<Long> number(String name, long least, long most) {
        return text(name).map(text -> {
            long value = Digits.value(text);
            if (value >= least && value <= most) return value;
            throw wrong(name, text, "a whole number from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most));
        });
    }

    public Optional<String> choice(String name, String... choices) {
        return text(name).map(text -> {
            if (List.of(choices).contains(text)) return text;
            throw wrong(name, text, String.join(" or ", choices));
        });
    }

    public Optional<Boolean> flag(String name) {
        return choice(name, "true", "false").map(Boolean::valueOf);
    }

    public Optional<Instant> time(String name) {
        return text(name).map(text -> {
            try {
                // A plus sign that was not escaped has become a space.
                Instant time = Instant.parse(text.replace(' ', '+'));
                if (!time.isBefore(Instant.EPOCH) && !time.isAfter(LATEST)) return time;
            } catch (DateTimeParseException _) {
                // It gets the same answer as a time that is out of range.
            }
            throw wrong(name, text, "a time like 2030-01-31T16:00:00Z, from 1970 to 9999");
        });
    }

    /** Javalin would drop what it cannot decode, and a filter that is dropped selects everything. */
    private static String decode(String name, String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException _) {
            throw Problem.bad(name, Excerpt.of(text) + " has a % without two hexadecimal digits. Write that as %25.");
        }
    }

    private static List<String> limited(String name, List<String> values) {
        if (values.size() <= MAX_VALUES) return values;
        throw Problem.bad(name, name + " is over the limit of " + MAX_VALUES + " values.");
    }

    private static Problem wrong(String name, String text, String expected) {
        return Problem.bad(name, name + " must be " + expected + ", not " + Excerpt.of(text) + ".");
    }
}
