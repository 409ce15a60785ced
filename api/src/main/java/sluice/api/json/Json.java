package sluice.api.json;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.signal.Signals;
import sluice.model.size.Memory;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;
import tools.jackson.core.JsonGenerator;

/** Writes the members of an object, in the value types of Slurm's schema. */
final class Json {
    private final JsonGenerator out;

    Json(JsonGenerator out) {
        this.out = out;
    }

    void object(String key, Runnable members) {
        out.writeName(key);
        element(members);
    }

    /** An array that {@code elements} fills by calling {@link #element}. */
    void array(String key, Runnable elements) {
        out.writeArrayPropertyStart(key);
        elements.run();
        out.writeEndArray();
    }

    void element(Runnable members) {
        out.writeStartObject();
        members.run();
        out.writeEndObject();
    }

    <T> void objects(String key, List<T> items, Consumer<T> members) {
        array(key, () -> items.forEach(item -> element(() -> members.accept(item))));
    }

    /** Null is the empty text. */
    void text(String key, @Nullable Object value) {
        out.writeStringProperty(key, value == null ? "" : valid(value.toString()));
    }

    void texts(String key, Collection<?> values) {
        array(key, () -> values.forEach(value -> out.writeString(valid(value.toString()))));
    }

    /** JSON cannot hold bytes that are not UTF-8, so they become U+FFFD. */
    private static String valid(String text) {
        return new String(Text.encode(text), StandardCharsets.UTF_8);
    }

    void number(String key, long value) {
        out.writeNumberProperty(key, value);
    }

    void decimal(String key, double value) {
        out.writeNumberProperty(key, value);
    }

    void bool(String key, boolean value) {
        out.writeBooleanProperty(key, value);
    }

    /** Seconds since the epoch, and 0 for null. */
    void seconds(String key, @Nullable Instant time) {
        number(key, time == null ? 0 : time.getEpochSecond());
    }

    /** A number that Slurm allows to be unset or infinite, and so wraps in an object; as are the next few. */
    void set(String key, long value) {
        wrapped(key, true, false, value);
    }

    void optional(String key, @Nullable Number value) {
        wrapped(key, value != null, false, value == null ? 0 : value.longValue());
    }

    /** Unset if it is 0. */
    void given(String key, long value) {
        wrapped(key, value != 0, false, value);
    }

    void infinite(String key) {
        wrapped(key, false, true, 0);
    }

    void time(String key, @Nullable Instant time) {
        set(key, time == null ? 0 : time.getEpochSecond());
    }

    void limit(String key, @Nullable TimeLimit limit) {
        if (limit != null && limit.isUnlimited()) infinite(key);
        else given(key, limit == null ? 0 : limit.minutes());
    }

    void memory(String key, @Nullable Memory memory, Memory.Scope scope) {
        optional(key, memory != null && memory.scope() == scope ? memory.mib() : null);
    }

    private void wrapped(String key, boolean set, boolean infinite, long value) {
        object(key, () -> {
            bool("set", set);
            bool("infinite", infinite);
            number("number", value);
        });
    }

    /** Null for what has not ended. */
    void exit(String key, @Nullable ExitStatus exit) {
        int signal = exit == null ? 0 : exit.signal();
        String status = exit == null ? "PENDING" : signal != 0 ? "SIGNALED" : exit.succeeded() ? "SUCCESS" : "ERROR";
        object(key, () -> {
            texts("status", List.of(status));
            optional("return_code", exit == null || signal != 0 ? null : exit.code());
            object("signal", () -> {
                given("id", signal);
                text("name", signal == 0 ? "" : Signals.name(signal));
            });
        });
    }

    /** The next three take keys that are separated by spaces. */
    void emptyTexts(String keys) {
        Text.split(keys, ' ').forEach(key -> text(key, ""));
    }

    void zeros(String keys) {
        Text.split(keys, ' ').forEach(key -> number(key, 0));
    }

    void unset(String keys) {
        Text.split(keys, ' ').forEach(key -> optional(key, null));
    }
}
