package sluice.model.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes with the equality of a value. The array is shared, not copied, so nobody may change it. */
public final class Bytes {
    public static final Bytes EMPTY = new Bytes(new byte[0]);

    private final byte[] array;

    public Bytes(byte[] array) {
        this.array = array;
    }

    public static Bytes of(String text) {
        return new Bytes(Text.encode(text));
    }

    public byte[] array() {
        return array;
    }

    public int length() {
        return array.length;
    }

    public String text() {
        return Text.decode(array);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that && Arrays.equals(array, that.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }

    @Override
    public String toString() {
        return array.length + " bytes";
    }
}
