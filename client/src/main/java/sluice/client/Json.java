package sluice.client;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object from the server. Fields that a newer one adds are passed over, and a null is taken as absent. */
record Json(Map<?, ?> fields) {
    private static final JsonFactory FACTORY = new JsonFactory();

    static Json parse(String text) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (in.nextToken() == JsonToken.START_OBJECT) return new Json(readObject(in));
            throw malformed("is not a JSON object", null);
        } catch (JacksonException failure) {
            throw malformed("is not JSON", failure);
        }
    }

    /** Of maps, lists, booleans and strings. */
    static byte[] write(Map<String, ?> object) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            write(object, out);
        }
        return bytes.toByteArray();
    }

    String text(String name) {
        return required(name, String.class);
    }

    Optional<String> optionalText(String name) {
        return optional(name, String.class);
    }

    Number number(String name) {
        return required(name, Number.class);
    }

    boolean flag(String name) {
        return required(name, Boolean.class);
    }

    Json object(String name) {
        return new Json(required(name, Map.class));
    }

    Optional<Json> optionalObject(String name) {
        return optional(name, Map.class).map(Json::new);
    }

    List<String> texts(String name) {
        List<?> items = required(name, List.class);
        return items.stream().map(String::valueOf).toList();
    }

    private <T> Optional<T> optional(String name, Class<T> type) {
        return Optional.ofNullable(fields.get(name)).filter(type::isInstance).map(type::cast);
    }

    private <T> T required(String name, Class<T> type) {
        return optional(name, type).orElseThrow(() -> malformed("lacks the field " + name, null));
    }

    private static SluiceException malformed(String how, @Nullable Throwable cause) {
        return new SluiceException(
                SluiceException.BAD_REPLY, null, "The answer " + how + ". Check that it is Sluice's.", cause);
    }

    private static Map<String, @Nullable Object> readObject(JsonParser in) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
            in.nextToken();
            fields.put(name, read(in));
        }
        return fields;
    }

    private static @Nullable Object read(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> readObject(in);
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) items.add(read(in));
                yield items;
            }
            case VALUE_STRING -> in.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> in.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            default -> null;
        };
    }

    private static void write(Object value, JsonGenerator out) {
        if (value instanceof Map<?, ?> fields) {
            out.writeStartObject();
            fields.forEach((name, field) -> write(field, out.writeName(name.toString())));
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            items.forEach(item -> write(item, out));
            out.writeEndArray();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else {
            out.writeString(value.toString());
        }
    }
}
