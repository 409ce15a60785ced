package sluice.wire.codec;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.feature.Constraint;
import sluice.model.text.Bytes;

/** The forms of the values that are not records. A new such class in the model needs a line here. */
final class Scalars {
    private final Map<Class<?>, Form<?>> forms = new HashMap<>();

    private Scalars() {
        add(Boolean.class, (value, out) -> out.flag(value), Decoder::flag);
        add(Integer.class, (value, out) -> out.number(value), in -> Math.toIntExact(in.number()));
        add(Long.class, (value, out) -> out.number(value), Decoder::number);
        add(
                Double.class,
                (value, out) -> out.number(Double.doubleToLongBits(value)),
                in -> Double.longBitsToDouble(in.number()));
        add(Bytes.class, (value, out) -> out.bytes(value.array()), in -> new Bytes(in.bytes()));
        // The receiver works the id out, so nobody can claim content by naming its hash.
        add(Blob.class, (value, out) -> out.bytes(value.content().array()), in -> new Blob(new Bytes(in.bytes())));
        add(
                Instant.class,
                (value, out) -> time(value.getEpochSecond(), value.getNano(), out),
                in -> Instant.ofEpochSecond(in.number(), in.number()));
        add(
                Duration.class,
                (value, out) -> time(value.toSeconds(), value.toNanosPart(), out),
                in -> Duration.ofSeconds(in.number(), in.number()));
        asText(String.class, text -> text);
        asText(IndexSet.class, IndexSet::parse);
        asText(Constraint.class, Constraint::parse);
        asText(ZoneId.class, ZoneId::of);
    }

    static Map<Class<?>, Form<?>> all() {
        return new Scalars().forms;
    }

    private <T> void asText(Class<T> type, Function<String, T> parse) {
        add(type, (value, out) -> out.text(value.toString()), in -> parse.apply(in.text()));
    }

    private <T> void add(Class<T> type, BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        forms.put(type, new Form<>(type.getSimpleName(), List.of(), writer, in -> {
            try {
                return reader.apply(in);
            } catch (ArithmeticException | DateTimeException outOfRange) {
                throw new Malformed("no " + type.getSimpleName() + " has such a value");
            }
        }));
    }

    private static void time(long seconds, int nanos, Encoder out) {
        out.number(seconds);
        out.number(nanos);
    }
}
