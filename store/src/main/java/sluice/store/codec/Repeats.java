package sluice.store.codec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parts that were decoded lately, by their bytes. A queue's jobs have most of theirs in common, so this saves both the
 * time and the memory. It is for one thread and one read of many rows.
 */
public final class Repeats {
    private static final int SLOTS = 1 << 16;

    private final Slot[] slots = new Slot[SLOTS];

    private long misses;

    private static final class Slot {
        @Nullable
        Format format;

        @Nullable
        Object value;

        byte[] bytes = new byte[0];
        int start;
        int length;
        int hash;

        /** One that has been of use outlasts a newcomer, since most newcomers are never seen again. */
        boolean used;
    }

    @Nullable
    Object find(Format format, int hash, byte[] bytes, int start, int length) {
        Slot slot = slots[hash & (SLOTS - 1)];
        if (slot == null || slot.hash != hash || !format.equals(slot.format)) return null;
        if (!Arrays.equals(bytes, start, start + length, slot.bytes, slot.start, slot.start + slot.length)) return null;
        slot.used = true;
        return slot.value;
    }

    /** It grows with each part that had to be decoded. */
    long misses() {
        return misses;
    }

    /** One with a part that was not known is new too, and probably alone of its kind, so it takes no slot. */
    void offer(long missesBefore, Format format, int hash, byte[] bytes, int start, int length, Object value) {
        if (misses++ != missesBefore) return;
        Slot slot = slots[hash & (SLOTS - 1)];
        if (slot == null) slots[hash & (SLOTS - 1)] = slot = new Slot();
        if (slot.used) {
            slot.used = false;
            return;
        }
        slot.format = format;
        slot.hash = hash;
        slot.bytes = bytes;
        slot.start = start;
        slot.length = length;
        slot.value = value;
    }
}
