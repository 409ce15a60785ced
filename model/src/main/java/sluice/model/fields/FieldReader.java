package sluice.model.fields;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import sluice.model.text.Text;

/** Takes the fields of a frame in order. A length or count is checked against what is left before it is believed. */
public final class FieldReader {
    private final ByteBuffer frame;

    public FieldReader(byte[] frame) {
        this.frame = ByteBuffer.wrap(frame);
    }

    public boolean hasMore() {
        return frame.hasRemaining();
    }

    public int u8() {
        return Byte.toUnsignedInt(holding(1).get());
    }

    public boolean flag() {
        return u8() != 0;
    }

    public int u32() {
        return holding(Integer.BYTES).getInt();
    }

    public long u64() {
        return holding(Long.BYTES).getLong();
    }

    public byte[] bytes() {
        byte[] bytes = new byte[size()];
        frame.get(bytes);
        return bytes;
    }

    public String text() {
        int length = size();
        int start = frame.position();
        frame.position(start + length);
        return Text.decode(frame.array(), start, length);
    }

    public <T> List<T> list(Supplier<T> item) {
        var items = new ArrayList<T>();
        for (int left = size(); left > 0; left--) items.add(item.get());
        return Collections.unmodifiableList(items);
    }

    public Map<String, String> pairs() {
        var pairs = new LinkedHashMap<String, String>();
        for (int left = size(); left > 0; left--) pairs.put(text(), text());
        return pairs;
    }

    private int size() {
        int size = u32();
        holding(size);
        return size;
    }

    private ByteBuffer holding(int byteCount) {
        if (byteCount < 0 || byteCount > frame.remaining()) throw new BadFrame("a field runs past its frame");
        return frame;
    }
}
