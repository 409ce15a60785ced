package sluice.cli.client;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;

/** Whole frames on a blocking socket. One thread at a time receives; any may send. */
final class FrameChannel implements AutoCloseable {
    /** Holds a usual request, which then takes one read. */
    private static final int READ_AHEAD_BYTES = 8 << 10;

    private static final System.Logger LOG = System.getLogger(FrameChannel.class.getName());

    private final SocketChannel socket;
    private final ByteBuffer readAhead = ByteBuffer.allocate(READ_AHEAD_BYTES).flip();
    private final ReentrantLock sending = new ReentrantLock();

    private final Places.@Nullable Place place;
    private boolean receivedAny;

    /** To a daemon, which is trusted. */
    FrameChannel(SocketChannel socket) {
        this(socket, null);
    }

    FrameChannel(SocketChannel socket, Places.@Nullable Place place) {
        this.socket = socket;
        this.place = place;
    }

    /** The next frame, from its type on. The first is a command's request, and counts against the place to the end. */
    FieldReader receive() throws IOException {
        while (readAhead.remaining() < Integer.BYTES) {
            read(readAhead.compact());
            readAhead.flip();
        }
        int length = readAhead.getInt();
        if (length <= 0 || length > Protocol.MAX_FRAME_BYTES) {
            throw new BadFrame("a frame claims " + Integer.toUnsignedString(length) + " bytes");
        }
        if (place != null) place.hold(length);
        byte[] frame = new byte[length];
        int atHand = Math.min(length, readAhead.remaining());
        readAhead.get(frame, 0, atHand);
        for (var rest = ByteBuffer.wrap(frame, atHand, length - atHand); rest.hasRemaining(); ) read(rest);
        if (place != null && receivedAny) place.release(length);
        receivedAny = true;
        return new FieldReader(frame);
    }

    void send(int type, int call, FieldWriter fields) throws IOException {
        ByteBuffer frame = fields.finish(type, call);
        boolean interrupted = Thread.interrupted(); // It would close the socket for every other thread too.
        sending.lock();
        try {
            while (frame.hasRemaining()) socket.write(frame);
        } finally {
            sending.unlock();
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "A caller's socket did not close", e);
        }
    }

    private void read(ByteBuffer into) throws IOException {
        if (socket.read(into) < 0) throw new EOFException();
    }
}
