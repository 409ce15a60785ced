package sluice.wire.codec;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one declared type are written and read. Records, enums, sealed interfaces, collections and the
 * {@link Scalars} have a form; asking for that of any other type is a bug, and throws.
 */
public final class Form<T extends @Nullable Object> {
    private final String shape;
    private final List<Form<?>> parts;
    private final BiConsumer<T, Encoder> writer;
    private final Function<Decoder, T> reader;

    /** {@code parts} may be filled in afterwards, as a type that contains itself needs. */
    Form(String shape, List<Form<?>> parts, BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        this.shape = shape;
        this.parts = parts;
        this.writer = writer;
        this.reader = reader;
    }

    public static <T> Form<T> of(Class<T> type) {
        return Forms.of(type).cast();
    }

    /** It takes null only if the type is marked so. */
    public static Form<@Nullable Object> of(AnnotatedType type) {
        return Forms.of(type).cast();
    }

    public void write(T value, Encoder out) {
        writer.accept(value, out);
    }

    public T read(Decoder in) {
        return reader.apply(in);
    }

    public byte[] encode(T value) {
        var all = new ByteArrayOutputStream();
        var out = new Encoder(all::writeBytes);
        write(value, out);
        out.finish();
        return all.toByteArray();
    }

    public T decode(byte[] bytes) {
        var chunks = new ArrayDeque<>(List.of(bytes));
        var in = new Decoder(
                () -> {
                    if (chunks.isEmpty()) throw new Malformed("a message is cut short");
                    return chunks.remove();
                },
                bytes.length);
        T value = read(in);
        in.finish();
        return value;
    }

    /** Text that differs between two builds if any of these forms, or of those inside them, does. */
    public static String describe(List<? extends Form<?>> forms) {
        var text = new StringBuilder();
        Map<Form<?>, Integer> seen = new HashMap<>();
        for (Form<?> form : forms) form.describe(text, seen);
        return text.toString();
    }

    private void describe(StringBuilder text, Map<Form<?>, Integer> seen) {
        Integer earlier = seen.putIfAbsent(this, seen.size());
        if (earlier != null) {
            text.append('#').append(earlier);
            return;
        }
        text.append(shape).append('(');
        parts.forEach(part -> part.describe(text, seen));
        text.append(')');
    }

    @SuppressWarnings("unchecked") // Reflection found the form for the very type that it is used with.
    public <U extends @Nullable Object> Form<U> cast() {
        return (Form<U>) this;
    }
}
