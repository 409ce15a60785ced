package sluice.wire.codec;

import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedTypeVariable;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refused;

/** Finds a type's form by reflection, once. A record is its components in order, and a sealed type its case's number first. */
final class Forms {
    private static final Map<Class<?>, Form<?>> KNOWN = Scalars.all();

    private Forms() {}

    static synchronized Form<?> of(AnnotatedType type) {
        Form<?> form = switch (type) {
            case AnnotatedTypeVariable variable -> of(variable.getAnnotatedBounds()[0]);
            case AnnotatedWildcardType wildcard -> of(wildcard.getAnnotatedUpperBounds()[0]);
            case AnnotatedParameterizedType generic -> {
                var raw = (Class<?>) ((ParameterizedType) generic.getType()).getRawType();
                Form<?> container = Containers.of(
                        raw,
                        index -> of(generic.getAnnotatedActualTypeArguments()[index])
                                .cast());
                yield container != null ? container : of(raw);
            }
            default -> of((Class<?>) type.getType());
        };
        return type.isAnnotationPresent(Nullable.class) ? Containers.nullable(form.cast()) : form;
    }

    static synchronized Form<?> of(Class<?> type) {
        Form<?> known = KNOWN.get(MethodType.methodType(type).wrap().returnType());
        if (known != null) return known;
        try {
            if (type.isEnum()) return ofEnum(type);
            if (type.isRecord()) return ofRecord(type);
            if (type.isInterface() && type.isSealed()) return ofSealed(type);
        } catch (IllegalArgumentException | NoSuchMethodException inside) {
            KNOWN.remove(type);
            throw new IllegalArgumentException(type.getSimpleName() + " > " + inside.getMessage(), inside);
        }
        throw new IllegalArgumentException(
                type.getName() + " cannot cross machines: make it a record, or give it a line in Scalars");
    }

    private static Form<?> ofEnum(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        List<String> names =
                constants.stream().map(each -> ((Enum<?>) each).name()).toList();
        return keep(
                type,
                new Form<Object>(
                        names.toString(),
                        List.of(),
                        (value, out) -> out.number(constants.indexOf(value)),
                        in -> constants.get(in.index(constants.size()))));
    }

    private static Form<?> ofRecord(Class<?> type) throws NoSuchMethodException {
        RecordComponent[] components = type.getRecordComponents();
        List<Method> accessors =
                Arrays.stream(components).map(RecordComponent::getAccessor).toList();
        Constructor<?> constructor = type.getDeclaredConstructor(
                accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
        accessors.forEach(accessor -> accessor.setAccessible(true));
        constructor.setAccessible(true);
        List<Form<?>> parts = new ArrayList<>();
        Form<?> form = keep(
                type,
                new Form<Object>(
                        type.getSimpleName()
                                + accessors.stream().map(Method::getName).toList(),
                        parts,
                        (value, out) -> write(value, accessors, parts, out),
                        in -> read(constructor, parts, in)));
        for (RecordComponent component : components) parts.add(of(component.getAnnotatedType()));
        return form;
    }

    private static void write(Object record, List<Method> accessors, List<Form<?>> parts, Encoder out) {
        try {
            for (int i = 0; i < parts.size(); i++) {
                parts.get(i).<Object>cast().write(accessors.get(i).invoke(record), out);
            }
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(record.getClass() + " cannot be read", impossible);
        }
    }

    private static Object read(Constructor<?> constructor, List<Form<?>> parts, Decoder in) {
        in.descend();
        var values = new @Nullable Object[parts.size()];
        for (int i = 0; i < values.length; i++) values[i] = parts.get(i).read(in);
        in.ascend();
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException rejected) {
            if (rejected.getCause() instanceof Refused refused) throw refused;
            throw new Malformed("no " + constructor.getName() + " has such values: " + rejected.getCause());
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(constructor + " cannot be called", impossible);
        }
    }

    private static Form<?> ofSealed(Class<?> type) {
        List<Class<?>> cases = casesOf(type).distinct().toList();
        Map<Class<?>, Integer> numbers = new HashMap<>();
        cases.forEach(each -> numbers.put(each, numbers.size()));
        List<Form<?>> parts = new ArrayList<>();
        Form<?> form = keep(
                type,
                new Form<Object>(
                        type.getSimpleName(),
                        parts,
                        (value, out) -> {
                            Class<?> actual =
                                    value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
                            int number = numbers.getOrDefault(actual, -1);
                            out.number(number);
                            parts.get(number).<Object>cast().write(value, out);
                        },
                        in -> parts.get(in.index(parts.size())).<Object>cast().read(in)));
        cases.forEach(each -> parts.add(of(each)));
        return form;
    }

    private static Stream<Class<?>> casesOf(Class<?> type) {
        return type.isInterface() && type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(Forms::casesOf)
                : Stream.of(type);
    }

    private static Form<?> keep(Class<?> type, Form<?> form) {
        KNOWN.put(type, form);
        return form;
    }
}
