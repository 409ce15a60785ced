package sluice.cli.table;

import java.util.Arrays;
import sluice.model.text.Text;

/** Gathers a table's lines as bytes. A long listing spends most of its time here, so ASCII is copied in one pass. */
final class Lines {
    private static final int FIRST_CAPACITY_BYTES = 256;

    private byte[] bytes = new byte[FIRST_CAPACITY_BYTES];
    private int size;

    int sizeBytes() {
        return size;
    }

    void append(String text) {
        int length = text.length();
        makeRoom(length);
        byte[] target = bytes;
        int start = size;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c > Byte.MAX_VALUE) {
                append(Text.encode(text));
                return;
            }
            target[start + i] = (byte) c;
        }
        size = start + length;
    }

    /** Cuts or pads what was appended since {@code start}. If that ends with {@code mark}, it still does when cut. */
    void fit(int start, int width, boolean right, char mark) {
        int length = size - start;
        int padding = width - length;
        if (padding > 0) {
            makeRoom(padding);
            if (right) System.arraycopy(bytes, start, bytes, start + padding, length);
            int from = right ? start : size;
            for (int i = from; i < from + padding; i++) bytes[i] = ' ';
        } else if (mark != 0 && bytes[size - 1] == mark) {
            bytes[start + width - 1] = (byte) mark;
        }
        size = start + width;
    }

    /** Leaves it empty. */
    byte[] take() {
        byte[] taken = Arrays.copyOf(bytes, size);
        size = 0;
        return taken;
    }

    private void append(byte[] encoded) {
        makeRoom(encoded.length);
        System.arraycopy(encoded, 0, bytes, size, encoded.length);
        size += encoded.length;
    }

    private void makeRoom(int byteCount) {
        if (bytes.length - size < byteCount) bytes = Arrays.copyOf(bytes, 2 * size + byteCount);
    }
}
