package sluice.wire;

import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedTypeVariable;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.feature.Constraint;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/** Makes up values of any type that may cross machines, with no help from the codec. */
public final class Samples {
    private static final int ATTEMPTS = 200;
    private static final int DEEP = 8;

    private final Random random;
    private final Map<Class<?>, Supplier<?>> scalars;
    private int depth;

    public Samples(long seed) {
        random = new Random(seed);
        scalars = Map.ofEntries(
                Map.entry(Boolean.class, random::nextBoolean),
                Map.entry(Integer.class, () -> random.nextBoolean() ? random.nextInt(100) : random.nextInt()),
                Map.entry(Long.class, () -> random.nextBoolean() ? (long) random.nextInt(100) : random.nextLong()),
                Map.entry(Double.class, random::nextDouble),
                Map.entry(String.class, () -> "é" + bytes().text() + Text.decode(new byte[] {-1})),
                Map.entry(Bytes.class, this::bytes),
                Map.entry(Blob.class, () -> new Blob(bytes())),
                Map.entry(Instant.class, () -> Instant.ofEpochSecond(random.nextInt(), random.nextInt())),
                Map.entry(Duration.class, () -> Duration.ofNanos(random.nextLong())),
                Map.entry(ZoneId.class, () -> ZoneId.of("Europe/Oslo")),
                Map.entry(
                        IndexSet.class,
                        () -> IndexSet.of(random.ints(random.nextInt(4), 0, 9).toArray())),
                Map.entry(Constraint.class, () -> Constraint.parse("[a*2&b*1]")));
    }

    public <T> T of(Class<T> type) {
        return type.cast(make(type));
    }

    public Object of(AnnotatedType type) {
        if (type.isAnnotationPresent(Nullable.class) && (depth > DEEP || random.nextInt(3) == 0)) return null;
        return switch (type) {
            case AnnotatedTypeVariable variable -> of(variable.getAnnotatedBounds()[0]);
            case AnnotatedWildcardType wildcard -> of(wildcard.getAnnotatedUpperBounds()[0]);
            case AnnotatedParameterizedType generic ->
                generic(
                        (Class<?>) ((ParameterizedType) generic.getType()).getRawType(),
                        generic.getAnnotatedActualTypeArguments());
            default -> make((Class<?>) type.getType());
        };
    }

    private Object generic(Class<?> raw, AnnotatedType[] arguments) {
        if (!raw.getPackageName().equals("java.util")) return make(raw);
        List<Object> items = Stream.generate(() -> of(arguments[0]))
                .limit(depth > DEEP ? 0 : random.nextInt(3))
                .toList();
        if (raw == Optional.class) return items.stream().findFirst();
        if (raw == SortedSet.class) return new TreeSet<>(items);
        if (Set.class.isAssignableFrom(raw)) return new LinkedHashSet<>(items);
        if (!Map.class.isAssignableFrom(raw)) return items;
        Map<Object, Object> map = raw == SortedMap.class ? new TreeMap<>() : new LinkedHashMap<>();
        items.forEach(key -> map.put(key, of(arguments[1])));
        return map;
    }

    private Object make(Class<?> type) {
        Supplier<?> scalar = scalars.get(MethodType.methodType(type).wrap().returnType());
        if (scalar != null) return scalar.get();
        if (type.isEnum()) return pick(type.getEnumConstants());
        if (type.isSealed()) return make(pick(type.getPermittedSubclasses()));
        if (!type.isRecord()) throw new AssertionError("Samples needs a line for " + type);
        depth++;
        try {
            return record(type);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(type.getName(), impossible);
        } finally {
            depth--;
        }
    }

    private Object record(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        var constructor = type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        for (int attempt = 1; ; attempt++) {
            try {
                return constructor.newInstance(Arrays.stream(components)
                        .map(component -> of(component.getAnnotatedType()))
                        .toArray());
            } catch (InvocationTargetException rejected) {
                if (attempt == ATTEMPTS) throw rejected;
            }
        }
    }

    private <T> T pick(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Bytes bytes() {
        var bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        return new Bytes(bytes);
    }
}
