package sluice.messaging.launcher;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;

/** A blocking socket that is known only by its descriptor. Closing leaves it open, for the next program of a wrapper script. */
record InheritedSocket(int descriptor) implements ByteChannel {
    private static final int EINTR = 4;

    @Override
    public int read(ByteBuffer target) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(target.remaining());
            int count = transfer(Libc.RECV, bytes);
            target.put(bytes.asSlice(0, count).toArray(JAVA_BYTE));
            return count == 0 ? -1 : count;
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        try (var arena = Arena.ofConfined()) {
            int count =
                    transfer(Libc.SEND, arena.allocate(source.remaining()).copyFrom(MemorySegment.ofBuffer(source)));
            source.position(source.position() + count);
            return count;
        }
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}

    private int transfer(Libc function, MemorySegment bytes) throws IOException {
        while (true) {
            try {
                return (int) function.call(descriptor, bytes.address(), bytes.byteSize(), Socket.NO_SIGNAL);
            } catch (SystemError failure) {
                if (failure.errno() == EINTR) continue;
                throw new IOException(
                        "cannot use PMI_FD=%d (%s): whatever starts Java must leave that descriptor open"
                                .formatted(descriptor, failure.getMessage()),
                        failure);
            }
        }
    }
}
