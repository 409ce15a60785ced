package sluice.web.openapi;

import java.util.HashMap;
import java.util.Map;
import sluice.web.route.Json;
import sluice.web.route.Shape;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Gathers the schemas of the records that routes take and give, in OpenAPI 3.0's dialect, which generators know best. */
final class Schemas {
    private final ObjectNode named = Json.MAPPER.createObjectNode();
    private final Map<Class<?>, String> names = new HashMap<>();

    ObjectNode all() {
        return named;
    }

    ObjectNode of(Shape shape) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        switch (shape.kind()) {
            case TEXT -> schema.put("type", "string");
            case TIME -> schema.put("type", "string").put("format", "date-time");
            case CHOICE -> {
                ArrayNode choices = schema.put("type", "string").putArray("enum");
                shape.choices().forEach(choices::add);
                if (shape.nullable()) choices.addNull();
            }
            case INTEGER -> schema.put("type", "integer").put("format", shape.isLong() ? "int64" : "int32");
            case NUMBER -> schema.put("type", "number");
            case BOOLEAN -> schema.put("type", "boolean");
            case LIST -> schema.put("type", "array").set("items", of(shape.item()));
            case MAP -> schema.put("type", "object").set("additionalProperties", of(shape.item()));
            case RECORD ->
                // A reference may have no siblings.
                (shape.nullable()
                                ? schema.put("type", "object").putArray("allOf").addObject()
                                : schema)
                        .put("$ref", "#/components/schemas/" + define(shape));
            case ANY -> {
                return schema;
            }
        }
        return shape.nullable() ? schema.put("nullable", true) : schema;
    }

    private String define(Shape record) {
        String known = names.get(record.type());
        if (known != null) return known;
        String name = freeName(record.type());
        names.put(record.type(), name);
        ObjectNode schema = named.putObject(name).put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        for (Shape.Field field : record.fields()) {
            ObjectNode property = of(field.shape());
            if (field.description() != null && !property.has("$ref")) property.put("description", field.description());
            properties.set(field.name(), property);
            if (!field.shape().nullable()) schema.withArrayProperty("required").add(field.name());
        }
        return name;
    }

    /** {@code JobJson} is Job, and {@code JobJson.Exit} is JobExit. */
    private String freeName(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        String prefix = outer != null && outer.isRecord() ? outer.getSimpleName() : "";
        String plain = (prefix + type.getSimpleName()).replace("Json", "");
        String name = plain;
        for (int count = 2; named.has(name); count++) name = plain + count;
        return name;
    }
}
