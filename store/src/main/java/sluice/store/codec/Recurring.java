package sluice.store.codec;

import org.jspecify.annotations.Nullable;
import sluice.model.text.Bytes;

/**
 * The format of one component, which keeps the bytes of an object that it has been given twice in a row. Most of a record
 * is parts that it shares with others: defaults, and the spec of an array. Threads may race, and then only do more work.
 */
final class Recurring implements Format {
    private final Format format;
    private @Nullable Object last;
    private @Nullable Written known;

    private record Written(Object value, Bytes bytes) {}

    Recurring(Format format) {
        this.format = format;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Comparing by value would cost as much as writing.
    public void write(Object value, Output out) {
        Written written = known;
        if (written != null && written.value == value) {
            out.raw(written.bytes.array());
            return;
        }
        int start = out.length();
        format.write(value, out);
        if (last == value) known = new Written(value, new Bytes(out.since(start)));
        last = value;
    }

    @Override
    public Object read(Input in) {
        return format.read(in);
    }
}
