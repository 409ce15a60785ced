package sluice.store.codec;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import sluice.model.array.IndexSet;
import sluice.model.blob.BlobId;
import sluice.model.feature.Constraint;
import sluice.model.job.JobId;
import sluice.model.step.StepId;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;

/** Finds each type's format, once. A constant is its name, and a sealed type its case's name and then that record. */
final class Formats {
    private static final Map<Type, Format> KNOWN = new ConcurrentHashMap<>();

    static {
        asNumber(Boolean.class, flag -> flag ? 1 : 0, number -> number != 0);
        asNumber(Integer.class, value -> value, Math::toIntExact);
        asNumber(Long.class, value -> value, number -> number);
        asNumber(Double.class, Double::doubleToLongBits, Double::longBitsToDouble);
        asNumber(Instant.class, Codec::micros, Codec::instant);
        asNumber(Duration.class, TimeUnit.MICROSECONDS::convert, micros -> Duration.of(micros, ChronoUnit.MICROS));
        asNumber(JobId.class, JobId::value, value -> new JobId((int) value));
        asNumber(StepId.class, StepId::value, value -> new StepId((int) value));
        asNumber(TimeLimit.class, TimeLimit::minutes, minutes -> new TimeLimit((int) minutes));
        KNOWN.put(String.class, text(String.class, text -> text, text -> text));
        KNOWN.put(BlobId.class, text(BlobId.class, BlobId::hash, BlobId::new));
        KNOWN.put(IndexSet.class, text(IndexSet.class, IndexSet::toString, IndexSet::parse));
        KNOWN.put(Constraint.class, text(Constraint.class, Constraint::toString, Constraint::parse));
    }

    private Formats() {}

    static Format of(Type type) {
        Format known = KNOWN.get(type);
        if (known != null) return known;
        Format made = type instanceof ParameterizedType generic ? container(generic) : plain((Class<?>) type);
        known = KNOWN.putIfAbsent(type, made);
        return known == null ? made : known;
    }

    private static Format plain(Class<?> type) {
        if (type.isPrimitive()) return of(MethodType.methodType(type).wrap().returnType());
        if (type.isEnum()) return constants(type);
        if (type.isSealed()) return cases(type);
        if (!type.isRecord()) throw new IllegalArgumentException(type + " cannot be stored: give it a line in Formats");
        try {
            return new RecordFormat(type);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(type + " cannot be read", impossible);
        }
    }

    private static Format container(ParameterizedType type) {
        Format first = of(type.getActualTypeArguments()[0]);
        if (type.getRawType().equals(Map.class)) return map(first, of(type.getActualTypeArguments()[1]));
        boolean isSet = type.getRawType().equals(Set.class);
        if (!isSet && !type.getRawType().equals(List.class))
            throw new IllegalArgumentException(type + " cannot be stored: use a List, a Set or a Map");
        return new Format.Sized() {
            @Override
            void writeBody(Object value, Output out) {
                for (Object item : (Collection<?>) value) first.write(item, out);
            }

            @Override
            Object readBody(Input in, int end) {
                var items = new ArrayList<Object>();
                while (in.isBefore(end)) items.add(first.read(in));
                return isSet ? Collections.unmodifiableSet(new LinkedHashSet<>(items)) : List.copyOf(items);
            }
        };
    }

    private static Format map(Format keys, Format values) {
        return new Format.Sized() {
            @Override
            void writeBody(Object map, Output out) {
                ((Map<?, ?>) map).forEach((key, value) -> {
                    keys.write(key, out);
                    values.write(value, out);
                });
            }

            @Override
            Object readBody(Input in, int end) {
                var map = new LinkedHashMap<Object, Object>();
                while (in.isBefore(end)) map.put(keys.read(in), values.read(in));
                return Collections.unmodifiableMap(map);
            }
        };
    }

    private static Format constants(Class<?> type) {
        Map<String, Object> byName = new HashMap<>();
        for (Object constant : type.getEnumConstants()) byName.put(((Enum<?>) constant).name(), constant);
        return text(Object.class, constant -> ((Enum<?>) constant).name(), name -> named(byName, name));
    }

    private static Format cases(Class<?> type) {
        Map<String, Format> byName = new HashMap<>();
        for (Class<?> each : type.getPermittedSubclasses()) byName.put(each.getSimpleName(), of(each));
        Format names = of(String.class);
        return new Format.Sized() {
            @Override
            void writeBody(Object value, Output out) {
                String name = value.getClass().getSimpleName();
                names.write(name, out);
                named(byName, name).write(value, out);
            }

            @Override
            Object readBody(Input in, int end) {
                return named(byName, (String) names.read(in)).read(in);
            }
        };
    }

    private static <T> T named(Map<String, T> byName, String name) {
        T found = byName.get(name);
        if (found == null) throw new IllegalArgumentException(name + " is not one of " + byName.keySet());
        return found;
    }

    private static <T> void asNumber(Class<T> type, ToLongFunction<T> write, LongFunction<T> read) {
        KNOWN.put(type, new Format() {
            @Override
            public void write(Object value, Output out) {
                out.number(write.applyAsLong(type.cast(value)));
            }

            @Override
            public Object read(Input in) {
                return read.apply(in.number());
            }
        });
    }

    private static <T> Format text(Class<T> type, Function<T, String> write, Function<String, T> read) {
        return new Format.Sized() {
            @Override
            void writeBody(Object value, Output out) {
                out.raw(Text.encode(write.apply(type.cast(value))));
            }

            @Override
            Object readBody(Input in, int end) {
                return read.apply(in.textUpTo(end));
            }
        };
    }
}
