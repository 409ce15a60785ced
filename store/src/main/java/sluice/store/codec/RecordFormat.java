package sluice.store.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each component that is not null, zero, false or empty: two bytes of its name's hash, and its value. So a record can
 * gain such a component without a migration.
 */
final class RecordFormat extends Format.Sized {
    private static final Map<Class<?>, Object> BLANKS = Map.of(
            int.class,
            0,
            long.class,
            0L,
            double.class,
            0.0,
            boolean.class,
            false,
            List.class,
            List.of(),
            Set.class,
            Set.of(),
            Map.class,
            Map.of());

    private final Constructor<?> constructor;
    private final Part[] parts;

    /** {@code blank} is what its absence means; null if it is {@code required}, too. */
    private record Part(
            String name,
            char tag,
            MethodHandle accessor,
            Format format,
            @Nullable Object blank,
            boolean required) {}

    RecordFormat(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        constructor = type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        parts = new Part[components.length];
        for (int i = 0; i < parts.length; i++) parts[i] = part(components[i]);
        if (Arrays.stream(parts).map(Part::tag).distinct().count() < parts.length)
            throw new IllegalArgumentException("Two components of " + type + " have the same tag. Rename the new one.");
    }

    @Override
    void writeBody(Object record, Output out) {
        for (Part part : parts) {
            Object value = get(part, record);
            if (value == null && part.required) throw new NullPointerException(record.getClass() + "." + part.name);
            if (value == null || (part.blank != null && part.blank.equals(value))) continue;
            out.tag(part.tag);
            part.format.write(value, out);
        }
    }

    @Override
    Object readBody(Input in, int end) {
        var values = new @Nullable Object[parts.length];
        for (int next = 0; in.isBefore(end); next++) {
            next = indexOf(in.tag(), next);
            values[next] = parts[next].format.read(in);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) continue;
            if (parts[i].required) throw new IllegalArgumentException("it has no " + parts[i].name);
            values[i] = parts[i].blank;
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException rejected) {
            throw new IllegalArgumentException(
                    Objects.requireNonNullElse(rejected.getCause(), rejected).toString(), rejected);
        }
    }

    private int indexOf(char tag, int likely) {
        for (int i = likely; i < parts.length; i++) if (parts[i].tag == tag) return i;
        for (int i = 0; i < likely; i++) if (parts[i].tag == tag) return i;
        throw new IllegalArgumentException("a " + constructor.getName() + " has an unknown component");
    }

    private static @Nullable Object get(Part part, Object record) {
        try {
            return (Object) part.accessor.invokeExact(record);
        } catch (Error | RuntimeException unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Part part(RecordComponent component) throws IllegalAccessException {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
        Object blank = nullable ? null : BLANKS.get(component.getType());
        Format format = Formats.of(component.getGenericType());
        return new Part(
                component.getName(),
                (char) component.getName().hashCode(),
                MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1)),
                format instanceof Format.Sized ? new Recurring(format) : format,
                blank,
                !nullable && blank == null);
    }
}
