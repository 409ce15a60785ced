package sluice.fabric.sa;

import java.util.ArrayList;
import java.util.List;
import sluice.fabric.mad.Field;

/** A part of a record, and the bit of a request's mask which says that the request gives it. */
record Component(int maskBit, int bitOffset, int bits) {
    /** The components of a record, from their widths in bits. Reserved parts have a mask bit too. */
    static List<Component> inOrder(int... widths) {
        var components = new ArrayList<Component>();
        int offset = 0;
        for (int width : widths) {
            components.add(new Component(components.size(), offset, width));
            offset += width;
        }
        return List.copyOf(components);
    }

    /** For up to 32 bits. */
    int get(byte[] record) {
        return (int) new Field(bitOffset, bits).get(record, 0);
    }

    void set(byte[] record, int value) {
        new Field(bitOffset, bits).set(record, 0, value);
    }

    Gid getGid(byte[] record) {
        return new Gid(word(0).get(record, 0), word(Long.SIZE).get(record, 0));
    }

    void set(byte[] record, Gid gid) {
        word(0).set(record, 0, gid.prefix());
        word(Long.SIZE).set(record, 0, gid.suffix());
    }

    void copy(byte[] from, byte[] to) {
        for (int bit = 0; bit < bits; bit += Long.SIZE)
            word(bit).set(to, 0, word(bit).get(from, 0));
    }

    boolean agrees(byte[] one, byte[] other) {
        for (int bit = 0; bit < bits; bit += Long.SIZE) {
            if (word(bit).get(one, 0) != word(bit).get(other, 0)) return false;
        }
        return true;
    }

    private Field word(int fromBit) {
        return new Field(bitOffset + fromBit, Math.min(Long.SIZE, bits - fromBit));
    }
}
