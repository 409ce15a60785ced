package sluice.wire.calls;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.wire.codec.Form;
import sluice.wire.codec.Malformed;
import sluice.wire.protocol.Messages;

/**
 * How one method of {@link Cluster} is carried, as its types imply. A {@link Consumer} parameter makes it a stream of
 * items. A {@link Cluster.Registration} lasts as long as its pipe, down which go the calls of its {@link Runnable}. An
 * {@link Object} counts only for what it equals. Everything else is a value.
 */
public final class Signature {
    /** Users are the machine's own, steps are reached directly, and the configuration is kept. */
    static final Set<String> NOT_CARRIED = Set.of("users", "attach", "coordinate", "sample", "config");

    private static final List<Signature> ALL = new ArrayList<>();
    private static final Map<Method, Signature> BY_METHOD = new HashMap<>();

    static {
        Arrays.stream(Cluster.class.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && !NOT_CARRIED.contains(method.getName()))
                .sorted(Comparator.comparing(Method::toString))
                .forEach(method -> ALL.add(new Signature(ALL.size(), method)));
        ALL.forEach(signature -> BY_METHOD.put(signature.method, signature));
    }

    enum Kind {
        VALUE,
        READER,
        WAKER,
        NEED
    }

    /** {@code form} is that of a value, of a reader's items, or of the number that stands for a need. */
    record Parameter(Kind kind, Form<@Nullable Object> form) {}

    final int number;
    final Method method;
    final List<Parameter> parameters;

    /** Null if the result is none, or a registration. */
    final @Nullable Form<@Nullable Object> result;

    private Signature(int number, Method method) {
        this.number = number;
        this.method = method;
        parameters = Arrays.stream(method.getAnnotatedParameterTypes())
                .map(Signature::parameter)
                .toList();
        result = registers() || method.getReturnType() == void.class ? null : Form.of(method.getAnnotatedReturnType());
    }

    static Signature of(Method method) {
        Signature signature = BY_METHOD.get(method);
        if (signature == null) throw new IllegalArgumentException(method + " is not carried");
        return signature;
    }

    static Signature numbered(int number) {
        if (number < 0 || number >= ALL.size()) throw new Malformed("there is no method " + number);
        return ALL.get(number);
    }

    /** Text that changes with any method, or with any type that one can reach. */
    public static String describeAll() {
        List<Form<?>> forms = new ArrayList<>(Messages.ALL);
        for (Signature signature : ALL) {
            signature.parameters.forEach(parameter -> forms.add(parameter.form()));
            if (signature.result != null) forms.add(signature.result);
        }
        return ALL.stream().map(signature -> signature.method).toList() + Form.describe(forms);
    }

    boolean registers() {
        return method.getReturnType() == Cluster.Registration.class;
    }

    /** -1 if it has none. */
    int indexOf(Kind kind) {
        for (int i = 0; i < parameters.size(); i++) if (parameters.get(i).kind() == kind) return i;
        return -1;
    }

    private static Parameter parameter(AnnotatedType type) {
        if (type.getType() == Runnable.class)
            return new Parameter(Kind.WAKER, Form.of(Long.class).cast());
        if (type.getType() == Object.class)
            return new Parameter(Kind.NEED, Form.of(Long.class).cast());
        if (type instanceof AnnotatedParameterizedType generic
                && type.getType().getTypeName().startsWith(Consumer.class.getName() + "<")) {
            return new Parameter(Kind.READER, Form.of(generic.getAnnotatedActualTypeArguments()[0]));
        }
        return new Parameter(Kind.VALUE, Form.of(type));
    }
}
