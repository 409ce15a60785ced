package sluice.cli.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import sluice.model.fields.BadFrame;

/**
 * Shares a daemon's connections, and the memory for what they send, among users. A user is given more only while they
 * hold less than is still free, so one takes at most half, and whoever holds nothing finds room. Safe across threads.
 */
final class Places {
    private final int ownerUid;
    private final Pool connections;
    private final Pool bytes;

    /** The daemon's owner is held to neither limit. */
    Places(int ownerUid, int maxConnections, long maxBytes) {
        this.ownerUid = ownerUid;
        this.connections = new Pool(maxConnections);
        this.bytes = new Pool(maxBytes);
    }

    /** Empty if the user has their share already. */
    Optional<Place> enter(int uid) {
        return uid == ownerUid || connections.take(uid, 1) ? Optional.of(new Place(uid)) : Optional.empty();
    }

    /** One connection, and the frames that are held for it. */
    final class Place implements AutoCloseable {
        private final int uid;
        private long heldBytes;
        private boolean closed;

        private Place(int uid) {
            this.uid = uid;
        }

        /** Before memory is set aside for a frame. */
        synchronized void hold(int byteCount) {
            if (uid == ownerUid || closed) return;
            if (!bytes.take(uid, byteCount)) throw new BadFrame("uid " + uid + " has its share of memory already");
            heldBytes += byteCount;
        }

        synchronized void release(int byteCount) {
            if (uid == ownerUid || closed) return;
            bytes.giveBack(uid, byteCount);
            heldBytes -= byteCount;
        }

        @Override
        public synchronized void close() {
            if (uid == ownerUid || closed) return;
            closed = true;
            bytes.giveBack(uid, heldBytes);
            connections.giveBack(uid, 1);
        }
    }

    private static final class Pool {
        private final Map<Integer, Long> heldByUid = new HashMap<>();
        private long free;

        Pool(long size) {
            free = size;
        }

        synchronized boolean take(int uid, long amount) {
            long held = heldByUid.getOrDefault(uid, 0L) + amount;
            if (held > free - amount) return false;
            heldByUid.put(uid, held);
            free -= amount;
            return true;
        }

        synchronized void giveBack(int uid, long amount) {
            heldByUid.computeIfPresent(uid, (_, held) -> held == amount ? null : held - amount);
            free += amount;
        }
    }
}
