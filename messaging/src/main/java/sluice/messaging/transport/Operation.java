package sluice.messaging.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.messaging.Status;

/**
 * One send or receive, from a pool. The endpoint fills it in; from then until {@link #complete} it is the transport's, which may
 * keep it in a {@link Chain}. Its fields are bare because this is the message path.
 */
public final class Operation extends Chain.Node<Operation> {
    public static final int COPY_BYTES = 256;

    /** Who hears of its end. */
    public interface Owner {
        void completed(Operation operation);
    }

    private enum Phase {
        IDLE,
        STARTED,
        CANCELLING,
        DONE
    }

    /** Its place in the pool, below twice {@link Transport#MAX_OPERATIONS}: an index for a transport's own tables. */
    public final int slot;

    /** Rises with each operation of the endpoint. */
    public long serial;

    public boolean sending;
    public long context;

    /** Whether a thread waits for this very operation, so that it bypasses the completion queue. */
    public boolean watched;

    public int peer;
    public long tag;
    public long ignore;
    public MemorySegment buffer = MemorySegment.NULL;
    public long offset;
    public long length;

    /** The bytes of the whole message; 0 for a receive that has not matched. */
    public long size;

    /** For the transport: its name for the message. */
    public long ticket;

    /** For the transport: where the message lies in its sender's memory. */
    public long remote;

    /** For the transport: how many bytes are to be moved, and how many have been. */
    public long wanted;

    public long moved;

    private final Owner owner;
    private Phase phase = Phase.IDLE;
    private Status status = Status.OK;
    private String detail = "";
    private @Nullable MemorySegment copy;

    public Operation(Owner owner, int slot) {
        this.owner = owner;
        this.slot = slot;
    }

    public Operation aim(int peer, long tag, long ignore) {
        this.peer = peer;
        this.tag = tag;
        this.ignore = ignore;
        size = 0;
        settle(Status.OK, "");
        return this;
    }

    public Operation start(MemorySegment buffer, long offset, long length) {
        this.buffer = buffer;
        this.offset = offset;
        this.length = length;
        if (sending) size = length;
        moved = 0;
        phase = Phase.STARTED;
        return this;
    }

    /** Native memory of its own, which begins with the same few bytes. */
    public MemorySegment copyOf(MemorySegment bytes) {
        if (copy == null) copy = Arena.ofAuto().allocate(COPY_BYTES);
        MemorySegment.copy(bytes, 0, copy, 0, bytes.byteSize());
        return copy;
    }

    public void matched(int sender, long sendersTag, long messageBytes) {
        peer = sender;
        tag = sendersTag;
        size = messageBytes;
    }

    /** Records an outcome without completing, as a peek does. */
    public void settle(Status status, String detail) {
        this.status = status;
        this.detail = detail;
    }

    /** Completes with OK, or TRUNCATED if the message was longer than the buffer. */
    public void succeed() {
        complete(size > length ? Status.TRUNCATED : Status.OK, "");
    }

    /** Takes it out of its chain, if any, and hands it back. */
    public void complete(Status status, String detail) {
        if (phase != Phase.STARTED && phase != Phase.CANCELLING) {
            throw new IllegalStateException("an operation that is " + phase + " cannot complete");
        }
        leaveChain();
        phase = Phase.DONE;
        settle(status, detail);
        owner.completed(this);
    }

    public Operation markCancelled() {
        phase = Phase.CANCELLING;
        return this;
    }

    public void retire() {
        phase = Phase.IDLE;
        buffer = MemorySegment.NULL;
    }

    public boolean isCancellable() {
        return phase == Phase.STARTED;
    }

    public boolean isDone() {
        return phase == Phase.DONE;
    }

    public Status status() {
        return status;
    }

    public String detail() {
        return detail;
    }
}
