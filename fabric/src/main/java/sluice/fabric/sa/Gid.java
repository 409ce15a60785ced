package sluice.fabric.sa;

/** The 128-bit address of a multicast group, or of a port: its subnet's prefix and its GUID. */
record Gid(long prefix, long suffix) {
    static final Gid NONE = new Gid(0, 0);
    /** Every port answers to this prefix besides that of its subnet. */
    static final long LINK_LOCAL = 0xFE80L << 48;

    boolean isMulticast() {
        return prefix >>> 56 == 0xFF;
    }

    /** How far a group reaches. */
    int scope() {
        return (int) (prefix >>> 48) & 0xF;
    }
}
