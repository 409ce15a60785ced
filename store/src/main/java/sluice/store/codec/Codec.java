package sluice.store.codec;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import sluice.model.command.Reply;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.step.Step;
import sluice.store.DamagedStore;

/**
 * A stored value is its {@link Format}, and then a CRC-32C of that. The names of components, cases and constants are
 * part of the storage format, and their order is not: changing a name needs a migration, and a test holds the list.
 */
public final class Codec {
    private Codec() {}

    public static byte[] encode(Object value) {
        var out = new Output();
        Formats.of(value instanceof Reply ? Reply.class : value.getClass()).write(value, out);
        return out.sealed();
    }

    public static <T> T decode(byte[] bytes, Class<T> type) {
        return decode(bytes, type, null);
    }

    /** Values that are decoded with one {@code repeats} share the parts that they have in common. */
    public static <T> T decode(byte[] bytes, Class<T> type, @Nullable Repeats repeats) {
        Format format = Formats.of(Reply.class.isAssignableFrom(type) ? Reply.class : type);
        try {
            return type.cast(format.read(Input.ofSealed(bytes, repeats)));
        } catch (RuntimeException damaged) {
            throw new DamagedStore(
                    "A stored " + type.getSimpleName() + " is damaged: " + damaged.getMessage() + ".", damaged);
        }
    }

    /** Does the reflection that the first job would otherwise wait for. */
    public static void prepare() {
        List.of(Job.class, Step.class, Reply.class, Bulletin.class).forEach(Formats::of);
    }

    public static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    static int checksum(byte[] bytes, int from, int length) {
        var crc = new CRC32C();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }
}
