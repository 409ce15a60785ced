package sluice.api;

import java.util.HashMap;
import java.util.Map;

/**
 * An amount that users share. A user is given more only while they hold less than is still free, so one takes at most
 * half, and whoever holds nothing finds room. Safe across threads.
 */
public final class FairPool {
    private final Map<Integer, Long> heldByUid = new HashMap<>();
    private long free;

    public FairPool(long size) {
        free = size;
    }

    /** False if the user has their share already. */
    public synchronized boolean take(int uid, long amount) {
        long held = heldByUid.getOrDefault(uid, 0L) + amount;
        if (held > free - amount) return false;
        heldByUid.put(uid, held);
        free -= amount;
        return true;
    }

    public synchronized void giveBack(int uid, long amount) {
        heldByUid.computeIfPresent(uid, (_, held) -> held == amount ? null : held - amount);
        free += amount;
    }
}
