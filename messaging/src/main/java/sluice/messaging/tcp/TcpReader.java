package sluice.messaging.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.messaging.libc.Socket;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;

/** Cuts a connection into frames. Small ones come through a buffer, many to a call; parts go straight to their receive. */
final class TcpReader implements Pipe.Source {
    private static final int BUFFER_BYTES = 2 * Frame.MAX_EAGER;

    private final Socket socket;
    private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES, Long.BYTES);
    private int start;
    private int end;

    private long partTicket;
    private int partLeft;

    TcpReader(Socket socket) {
        this.socket = socket;
    }

    boolean read(Pipe.Reader reader) throws Broken {
        if (partLeft > 0) {
            long pulled = reader.pull(partTicket, partLeft, this);
            if (pulled >= 0) {
                partLeft -= (int) pulled;
                return pulled > 0;
            }
        }
        int count = (int) into(buffer, end, BUFFER_BYTES - end);
        if (count == 0) return false;
        end += count;
        while (deliver(reader)) {}
        if (start > 0) MemorySegment.copy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        return true;
    }

    /** Throws away what has come. False at the end of the connection. */
    boolean skip() {
        return socket.receive(buffer, 0, BUFFER_BYTES) >= 0;
    }

    @Override
    public long into(MemorySegment target, long offset, int length) throws Broken {
        long count = socket.receive(target, offset, length);
        if (count < 0) throw Broken.ended();
        return count;
    }

    /** False if more must come first. */
    private boolean deliver(Pipe.Reader reader) throws Broken {
        int held = end - start;
        if (partLeft > 0 && held > 0) {
            int count = Math.min(partLeft, held);
            reader.part(partTicket, buffer, start, count);
            partLeft -= count;
            start += count;
            return true;
        }
        if (held < Header.BYTES) return false;
        long at = start;
        int kind = buffer.get(Header.INT, at + Header.KIND_AT);
        int length = buffer.get(Header.INT, at + Header.LENGTH_AT);
        long first = buffer.get(Header.LONG, at + Header.FIRST_AT);
        if (length < 0 || length > (kind == Frame.PART ? Header.MAX_PART : Frame.MAX_EAGER)) {
            throw Broken.violation("an overlong frame");
        }
        if (kind == Frame.PART) {
            partTicket = first;
            partLeft = length;
            start += Header.BYTES;
            return true;
        }
        if (held < Header.BYTES + length) return false;
        reader.frame(kind, first, buffer.get(Header.LONG, at + Header.SECOND_AT), buffer, at + Header.BYTES, length);
        start += Header.BYTES + length;
        return true;
    }
}
