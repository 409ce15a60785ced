package sluice.cli.client;

import java.util.Optional;
import java.util.Set;
import sluice.api.FairPool;
import sluice.model.fields.BadFrame;

/** Shares a daemon's connections, and the memory for what they send, among users. Safe across threads. */
final class Places {
    /** With these the owner finds and ends a flood, even one of their own. */
    private static final Set<String> REMEDIES = Set.of("squeue", "sinfo", "sacct", "scancel", "scontrol");

    private final int ownerUid;
    private final FairPool connections;
    private final FairPool bytes;

    /** The daemon's owner is not held to the limit on memory, and to the other only by {@link Place#mayRun}. */
    Places(int ownerUid, int maxConnections, long maxBytes) {
        this.ownerUid = ownerUid;
        this.connections = new FairPool(maxConnections);
        this.bytes = new FairPool(maxBytes);
    }

    /** Empty if the user has their share already. */
    Optional<Place> enter(int uid) {
        return uid == ownerUid || connections.take(uid, 1) ? Optional.of(new Place(uid)) : Optional.empty();
    }

    /** One connection, and the frames that are held for it. */
    final class Place implements AutoCloseable {
        private final int uid;
        private long heldBytes;
        private boolean counted;
        private boolean closed;

        private Place(int uid) {
            this.uid = uid;
            counted = uid != ownerUid;
        }

        /** False if its user, the owner, has their share of connections already and can do without this command. */
        synchronized boolean mayRun(String command) {
            if (counted || REMEDIES.contains(command)) return true;
            counted = connections.take(uid, 1);
            return counted;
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
            if (!counted || closed) return;
            closed = true;
            bytes.giveBack(uid, heldBytes);
            connections.giveBack(uid, 1);
        }
    }
}
