package sluice.store.codec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parts that have been decoded twice, by their bytes. A queue's jobs have most of theirs in common, so this saves both the
 * time and the memory. A part that is alone of its kind leaves only its hash. It is for one thread and one read of many rows.
 */
public final class Repeats {
    private static final int SLOTS = 1 << 16;

    /** A part may be in the slot of its hash, or in that one's twin. */
    private final @Nullable Part[] parts = new Part[SLOTS];

    /** Those of the parts, so that a search seldom has to look at one in vain. */
    private final int[] hashes = new int[SLOTS];

    private final int[] seenOnce = new int[SLOTS];

    @SuppressWarnings("ArrayRecordComponent") // It is never compared as a whole.
    private record Part(Format format, byte[] bytes, Object value) {}

    @Nullable
    Object find(Format format, int hash, byte[] bytes, int start, int length) {
        int slot = hash & (SLOTS - 1);
        if (hashes[slot] != hash) slot ^= 1;
        Part part = hashes[slot] == hash ? parts[slot] : null;
        if (part == null || !format.equals(part.format)) return null;
        return Arrays.equals(bytes, start, start + length, part.bytes, 0, part.bytes.length) ? part.value : null;
    }

    void offer(Format format, int hash, byte[] bytes, int start, int length, Object value) {
        int slot = hash & (SLOTS - 1);
        if (seenOnce[slot] != hash) {
            seenOnce[slot] = hash;
            return;
        }
        if (parts[slot] != null && parts[slot ^ 1] == null) slot ^= 1;
        hashes[slot] = hash;
        parts[slot] = new Part(format, Arrays.copyOfRange(bytes, start, start + length), value);
    }
}
