package sluice.fabric.mad;

/** A big-endian number of up to 64 bits, placed as the InfiniBand specification's tables place it: by its first bit. */
public record Field(int bitOffset, int bits) {
    /** Its value in a structure that starts at the byte {@code base}. */
    public long get(byte[] bytes, int base) {
        long value = 0;
        for (int bit = bitOffset, end = bitOffset + bits; bit < end; ) {
            int taken = Math.min(8 - (bit & 7), end - bit);
            int shift = 8 - (bit & 7) - taken;
            value = (value << taken) | ((bytes[base + (bit >> 3)] >> shift) & ((1 << taken) - 1));
            bit += taken;
        }
        return value;
    }

    /** Stores as many of the value's low bits as fit. */
    public void set(byte[] bytes, int base, long value) {
        for (int bit = bitOffset, end = bitOffset + bits; bit < end; ) {
            int taken = Math.min(8 - (bit & 7), end - bit);
            int shift = 8 - (bit & 7) - taken;
            int mask = ((1 << taken) - 1) << shift;
            int at = base + (bit >> 3);
            bit += taken;
            bytes[at] = (byte) ((bytes[at] & ~mask) | (((int) (value >>> (end - bit)) << shift) & mask));
        }
    }
}
