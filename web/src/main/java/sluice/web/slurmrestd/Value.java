package sluice.web.slurmrestd;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import sluice.model.text.Text;
import sluice.web.route.Problem;
import tools.jackson.databind.JsonNode;

/** One field of a request. As in slurmrestd, a number or a flag may come as a string, and a list as one string with commas. */
record Value(String field, JsonNode json) {
    private static final Set<String> WRAPPER = Set.of("set", "infinite", "number");

    /** Slurm's mark for a number that is not set, which clients send back. */
    private static final long NO_VALUE = 0xFFFF_FFFEL;

    Value member(String name) {
        return new Value(field.isEmpty() ? name : field + "." + name, json.path(name));
    }

    /** Generated clients send null, or nothing in a string or a list, for what they leave out. */
    boolean isAbsent() {
        return json.isMissingNode()
                || json.isNull()
                || (json.isString() && json.asString().isEmpty())
                || (json.isArray() && json.isEmpty());
    }

    String text() {
        if (json.isString() || json.isIntegralNumber()) return json.asString();
        throw wrong("must be a string");
    }

    List<String> texts() {
        if (!json.isArray()) return Text.split(text(), ',');
        var texts = new ArrayList<String>();
        for (int i = 0; i < json.size(); i++) texts.add(new Value(field + "[" + i + "]", json.get(i)).text());
        return texts;
    }

    boolean flag() {
        return switch (json.isContainer() ? "" : json.asString().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw wrong("must be true or false");
        };
    }

    boolean isInfinite() {
        return json.path("infinite").asBoolean(false);
    }

    /** Plain, or as {@code {"set": true, "number": 5}}; empty if it says that it is not set. */
    OptionalLong number() {
        if (json.isObject()) {
            if (!WRAPPER.containsAll(json.propertyNames()) || isInfinite()) throw wrong("must be a finite number");
            boolean set = json.has("set") ? member("set").flag() : json.has("number");
            return set ? member("number").number() : OptionalLong.empty();
        }
        String digits = json.isContainer() ? "" : json.asString().replaceFirst("\\.0$", "");
        if (!digits.matches("-?\\d{1,18}")) throw wrong("must be a whole number");
        long number = Long.parseLong(digits);
        return number == NO_VALUE ? OptionalLong.empty() : OptionalLong.of(number);
    }

    Problem wrong(String how) {
        return field.isEmpty()
                ? Problem.bad("body", "The body " + how + ".")
                : Problem.bad(field, field + " " + how + ".");
    }
}
