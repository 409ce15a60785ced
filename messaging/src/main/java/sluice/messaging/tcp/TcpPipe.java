package sluice.messaging.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Socket;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Pipe;

/** Frames on one connection. */
final class TcpPipe implements Pipe {
    private static final int SILENCE_MILLIS = 30_000;

    private static final int SIOCOUTQ = 0x5411;
    private static final int TCP_INFO = 11;
    private static final int RETRANSMITS_AT = 2;
    private static final int PROBES_AT = 3;
    private static final int SINCE_LAST_ACK_AT = 56;
    private static final int INFO_BYTES = 64;

    private final Socket socket;
    private final TcpWriter writer;
    private final TcpReader reader;
    private final MemorySegment scratch = Arena.ofAuto().allocate(INFO_BYTES + Integer.BYTES, Long.BYTES);

    TcpPipe(Socket socket) {
        this.socket = socket;
        writer = new TcpWriter(socket);
        reader = new TcpReader(socket);
    }

    @Override
    public boolean flush() {
        return writer.flush();
    }

    @Override
    public boolean write(int kind, long first, long second, MemorySegment payload, long offset, int length) {
        writer.write(kind, first, second, payload, offset, length);
        return true;
    }

    @Override
    public int writePart(long ticket, MemorySegment buffer, long offset, long length) {
        return writer.writePart(ticket, buffer, offset, length);
    }

    @Override
    public void giveBack() {
        writer.giveBack();
    }

    @Override
    public boolean read(Reader target) throws Broken {
        return reader.read(target);
    }

    @Override
    public int descriptor() {
        return socket.fd();
    }

    /**
     * Keep-alive covers only an idle connection, and retransmission goes on for a quarter of an hour. TCP_USER_TIMEOUT would
     * also end the connection to a peer that is merely stopped, whose kernel still answers.
     */
    @Override
    public boolean isDead() {
        scratch.set(JAVA_INT, INFO_BYTES, INFO_BYTES);
        long info = scratch.address();
        if (Libc.GETSOCKOPT.quick(socket.fd(), TcpMedium.TCP, TCP_INFO, info, info + INFO_BYTES, scratch) < 0)
            return false;
        boolean unanswered = scratch.get(JAVA_BYTE, RETRANSMITS_AT) > 2 || scratch.get(JAVA_BYTE, PROBES_AT) > 2;
        return unanswered && scratch.get(JAVA_INT, SINCE_LAST_ACK_AT) > SILENCE_MILLIS;
    }

    /** A closed socket answers any frame with a reset, and drops what it had yet to send. Reading frees a peer that drains too. */
    @Override
    public boolean drain() {
        writer.giveBack();
        writer.flush();
        if (!reader.skip() || Libc.IOCTL.quick(socket.fd(), SIOCOUTQ, scratch.address(), 0, 0, scratch) < 0)
            return true;
        return writer.hasDelivered(scratch.get(JAVA_INT, 0));
    }

    @Override
    public void close() {
        socket.close();
    }
}
