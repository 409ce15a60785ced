package sluice.store.codec;

import java.util.Arrays;

/** A growing array of bytes. A number takes seven bits a byte, lowest first, with its sign in the lowest bit. */
final class Output {
    private static final int MAX_NUMBER_BYTES = 10;

    private byte[] bytes = new byte[1024];
    private int length;

    void number(long value) {
        reserve(MAX_NUMBER_BYTES);
        length = put(length, value);
    }

    void tag(char tag) {
        reserve(Character.BYTES);
        bytes[length++] = (byte) (tag >>> Byte.SIZE);
        bytes[length++] = (byte) tag;
    }

    void raw(byte[] content) {
        reserve(content.length);
        System.arraycopy(content, 0, bytes, length, content.length);
        length += content.length;
    }

    int length() {
        return length;
    }

    byte[] since(int start) {
        return Arrays.copyOfRange(bytes, start, length);
    }

    /** Leaves one byte for a count, which is most often enough. */
    int openSized() {
        reserve(1);
        return ++length;
    }

    void closeSized(int start) {
        int size = length - start;
        int extra = (Integer.SIZE - Integer.numberOfLeadingZeros(size)) / 7;
        if (extra > 0) {
            reserve(extra);
            System.arraycopy(bytes, start, bytes, start + extra, size);
            length += extra;
        }
        put(start - 1, size);
    }

    /** All that was written, and its checksum. */
    byte[] sealed() {
        int checksum = Codec.checksum(bytes, 0, length);
        tag((char) (checksum >>> Character.SIZE));
        tag((char) checksum);
        return Arrays.copyOf(bytes, length);
    }

    private int put(int from, long value) {
        int at = from;
        long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) bytes[at++] = (byte) (rest | 0x80);
        bytes[at] = (byte) rest;
        return at + 1;
    }

    private void reserve(int more) {
        if (more > bytes.length - length) bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + more));
    }
}
