package sluice.web.route;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON that a Java type stands for. Requests are checked against it, and OpenAPI's schemas are made from it. */
public record Shape(Class<?> type, boolean nullable, List<Shape> arguments) {
    public enum Kind {
        TEXT,
        TIME,
        CHOICE,
        INTEGER,
        NUMBER,
        BOOLEAN,
        LIST,
        MAP,
        RECORD,
        ANY
    }

    public record Field(String name, Shape shape, @Nullable String description) {}

    public static Shape of(Class<?> type) {
        return new Shape(type, false, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
    }

    private static Shape of(AnnotatedType annotated) {
        boolean nullable = annotated.isAnnotationPresent(Nullable.class);
        if (annotated instanceof AnnotatedParameterizedType generic
                && generic.getType() instanceof ParameterizedType parameterized) {
            return new Shape(
                    (Class<?>) parameterized.getRawType(),
                    nullable,
                    Arrays.stream(generic.getAnnotatedActualTypeArguments())
                            .map(Shape::of)
                            .toList());
        }
        Class<?> type = annotated.getType() instanceof Class<?> plain ? plain : Object.class;
        return new Shape(type, nullable, of(type).arguments());
    }

    public Kind kind() {
        if (type == String.class) return Kind.TEXT;
        if (type == Instant.class) return Kind.TIME;
        if (type.isEnum()) return Kind.CHOICE;
        if (type == int.class || type == Integer.class || type == long.class || type == Long.class) return Kind.INTEGER;
        if (type == double.class || type == Double.class) return Kind.NUMBER;
        if (type == boolean.class || type == Boolean.class) return Kind.BOOLEAN;
        if (type.isArray() || Collection.class.isAssignableFrom(type)) return Kind.LIST;
        if (Map.class.isAssignableFrom(type)) return Kind.MAP;
        return type.isRecord() ? Kind.RECORD : Kind.ANY;
    }

    /** Of a list, or a map's values. */
    public Shape item() {
        return arguments.getLast();
    }

    public boolean isLong() {
        return type == long.class || type == Long.class;
    }

    public List<String> choices() {
        return Arrays.stream(type.getEnumConstants()).map(Object::toString).toList();
    }

    public List<Field> fields() {
        return Arrays.stream(type.getRecordComponents()).map(Shape::field).toList();
    }

    private static Field field(RecordComponent component) {
        Described described = component.getAnnotation(Described.class);
        return new Field(
                component.getName(), of(component.getAnnotatedType()), described == null ? null : described.value());
    }
}
