package sluice.node.protocol;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import sluice.model.fields.FieldWriter;

/** A connection to a supervisor. One thread receives; any may send or close. A broken one has simply ended. */
public final class Link implements AutoCloseable {
    private static final int FIRST_BUFFER_BYTES = 512;

    /** A busy link's buffer grows to this, and beyond only for a larger frame. */
    private static final int BATCH_BYTES = 256 * 1024;

    private final SocketChannel socket;
    private ByteBuffer received = ByteBuffer.allocate(FIRST_BUFFER_BYTES).flip();

    public Link(Path address) throws IOException {
        socket = SocketChannel.open(UnixDomainSocketAddress.of(address));
    }

    /** Leaves the frame as it is, so that it can be sent again. A failure shows as the end of what is received. */
    public synchronized boolean send(ByteBuffer frame) {
        try {
            for (ByteBuffer rest = frame.duplicate(); rest.hasRemaining(); ) socket.write(rest);
            return true;
        } catch (IOException broken) {
            return false;
        }
    }

    /** Null at the end. */
    public @Nullable Frame receive() {
        try {
            while (!ready()) {
                makeRoom();
                int count = socket.read(received);
                received.flip();
                if (count < 0) return null;
            }
            return Frame.take(received);
        } catch (IOException broken) {
            received.limit(0);
            return null;
        }
    }

    public boolean ready() {
        return Frame.startsWithWhole(received);
    }

    private void makeRoom() throws IOException {
        int capacity = received.capacity();
        if (received.remaining() == capacity || (received.limit() == capacity && capacity < BATCH_BYTES)) {
            if (capacity > FieldWriter.MAX_FRAME_BYTES) throw new IOException("a frame is over the limit");
            received = ByteBuffer.allocate(2 * capacity).put(received);
        } else {
            received.compact();
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }
}
