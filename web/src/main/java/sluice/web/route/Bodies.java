package sluice.web.route;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;

/**
 * Turns a request's JSON into a record, strictly: no field is unknown, none is of another type, and only a nullable one
 * may be missing. A {@link Problem} names the first that is wrong.
 */
final class Bodies {
    static final String WHOLE = "body";

    private Bodies() {}

    static <T> T read(byte[] content, Class<T> type) {
        JsonNode tree = parse(content);
        check(tree, Shape.of(type), "");
        return Json.MAPPER.treeToValue(tree, type);
    }

    private static JsonNode parse(byte[] content) {
        try {
            return Json.MAPPER.readTree(content);
        } catch (JacksonException malformed) {
            TokenStreamLocation at = malformed.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = String.valueOf(malformed.getOriginalMessage()).split(" \\(|: was|: expected", 2)[0];
            throw Problem.bad(WHOLE, "The body cannot be read as JSON" + where + ": " + cause + ".");
        }
    }

    private static void check(JsonNode value, Shape shape, String path) {
        if (value.isNull() || value.isMissingNode()) {
            if (shape.nullable()) return;
            throw wrong(path, value.isNull() ? "must not be null" : "is needed");
        }
        switch (shape.kind()) {
            case TEXT -> require(value.isString(), path, "a string");
            case TIME ->
                require(value.isString() && isTime(value.asString()), path, "a time like 2030-01-31T16:00:00Z");
            case CHOICE ->
                require(
                        value.isString() && shape.choices().contains(value.asString()),
                        path,
                        "one of " + String.join(", ", shape.choices()));
            case INTEGER ->
                require(
                        value.isIntegralNumber()
                                && (shape.isLong() ? value.canConvertToLong() : value.canConvertToInt()),
                        path,
                        "a whole number of " + (shape.isLong() ? Long.SIZE : Integer.SIZE) + " bits");
            case NUMBER -> require(value.isNumber(), path, "a number");
            case BOOLEAN -> require(value.isBoolean(), path, "true or false");
            case LIST -> {
                require(value.isArray(), path, "an array");
                for (int i = 0; i < value.size(); i++) check(value.get(i), shape.item(), path + "[" + i + "]");
            }
            case MAP -> {
                require(value.isObject(), path, "an object");
                for (Map.Entry<String, JsonNode> entry : value.properties())
                    check(entry.getValue(), shape.item(), child(path, entry.getKey()));
            }
            case RECORD -> checkFields(value, shape.fields(), path);
            case ANY -> {}
        }
    }

    private static void checkFields(JsonNode value, List<Shape.Field> fields, String path) {
        require(value.isObject(), path, "an object");
        List<String> names = fields.stream().map(Shape.Field::name).toList();
        for (String given : value.propertyNames()) {
            if (!names.contains(given)) throw unknown(child(path, given), "field", given, names);
        }
        for (Shape.Field field : fields) check(value.path(field.name()), field.shape(), child(path, field.name()));
    }

    static Problem unknown(String field, String kind, String given, List<String> known) {
        String remedy = Spelling.closest(given, known)
                .map(name -> "Did you mean " + name + "?")
                .orElse(known.isEmpty() ? "This takes none." : "There are " + String.join(", ", known) + ".");
        return Problem.bad(field, "There is no " + kind + " " + Excerpt.of(given) + ". " + remedy);
    }

    private static boolean isTime(String text) {
        try {
            return !Instant.parse(text).isBefore(Instant.EPOCH);
        } catch (DateTimeParseException _) {
            return false;
        }
    }

    private static void require(boolean holds, String path, String expected) {
        if (!holds) throw wrong(path, "must be " + expected);
    }

    private static Problem wrong(String path, String how) {
        return path.isEmpty()
                ? Problem.bad(WHOLE, "The body " + how + ".")
                : Problem.bad(path, Excerpt.of(path) + " " + how + ".");
    }

    private static String child(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
