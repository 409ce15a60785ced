package sluice.messaging.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.messaging.libc.Socket;
import sluice.messaging.pipe.Frame;

/** Writes one frame at a time. A small one is copied and sent with one call; a part is sent from the caller's own buffer. */
final class TcpWriter {
    private static final MemorySegment FILLER = Arena.global().allocate(16 * 1024);

    private final Socket socket;
    private final MemorySegment staged = Arena.ofAuto().allocate(Header.BYTES + Frame.MAX_EAGER, Long.BYTES);
    private long stagedAt;
    private long stagedEnd;
    private boolean isPart;

    private @Nullable MemorySegment borrowed;
    private long borrowedAt;
    private long borrowedLeft;

    private long sent;
    private long lastMessageEnd;

    TcpWriter(Socket socket) {
        this.socket = socket;
    }

    void write(int kind, long first, long second, MemorySegment payload, long offset, int length) {
        MemorySegment.copy(payload, offset, staged, Header.BYTES, length);
        stage(kind, first, second, length, length);
        if (kind == Frame.EAGER || kind == Frame.END) lastMessageEnd = sent + stagedEnd;
    }

    int writePart(long ticket, MemorySegment buffer, long offset, long length) {
        int part = (int) Math.min(length, buffer.isNative() ? Header.MAX_PART : Frame.MAX_EAGER);
        if (buffer.isNative()) {
            stage(Frame.PART, ticket, 0, part, 0);
            borrowed = buffer;
            borrowedAt = offset;
            borrowedLeft = part;
        } else {
            write(Frame.PART, ticket, 0, buffer, offset, part);
        }
        return part;
    }

    /** A part is always followed by another frame, so its last packet can wait for that. */
    boolean flush() {
        if (stagedAt < stagedEnd) {
            stagedAt += send(staged, stagedAt, stagedEnd - stagedAt);
            if (stagedAt < stagedEnd) return false;
        }
        while (borrowedLeft > 0) {
            long count = borrowed == null
                    ? send(FILLER, 0, Math.min(borrowedLeft, FILLER.byteSize()))
                    : send(borrowed, borrowedAt, borrowedLeft);
            if (count == 0) return false;
            borrowedAt += count;
            borrowedLeft -= count;
        }
        borrowed = null;
        return true;
    }

    void giveBack() {
        borrowed = null;
    }

    /** Whether every whole message has reached the peer's kernel, given how many bytes our own still holds. */
    boolean hasDelivered(long unacknowledged) {
        return sent - unacknowledged >= lastMessageEnd;
    }

    private long send(MemorySegment source, long offset, long length) {
        long count = socket.send(source, offset, length, isPart);
        sent += count;
        return count;
    }

    private void stage(int kind, long first, long second, int length, int copied) {
        staged.set(Header.INT, Header.KIND_AT, kind);
        staged.set(Header.INT, Header.LENGTH_AT, length);
        staged.set(Header.LONG, Header.FIRST_AT, first);
        staged.set(Header.LONG, Header.SECOND_AT, second);
        stagedAt = 0;
        stagedEnd = (long) Header.BYTES + copied;
        isPart = kind == Frame.PART;
    }
}
