package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import sluice.messaging.libc.Socket;

/**
 * The TCP connection on which a peer proved itself. It stays open because libfabric does not tell of a peer's death.
 *
 * <p>Each end sends a greeting: the key that packets to it must bear, its provider, and its libfabric name. One that closes in
 * good order adds a farewell: how many packets the other should wait for.
 */
final class Lifeline {
    private static final int PROVIDER_AT = 8;
    private static final int PROVIDER_BYTES = 128;
    private static final int NAME_AT = PROVIDER_AT + PROVIDER_BYTES;
    private static final int GREETING_BYTES = NAME_AT + Port.MAX_NAME_BYTES;
    private static final int ALL_BYTES = GREETING_BYTES + Integer.BYTES;

    private final Socket socket;

    /** With room for a byte more, so that a read always asks for one. */
    private final MemorySegment heard = Arena.ofAuto().allocate(ALL_BYTES + 1, Long.BYTES);

    private long heardBytes;
    private boolean hungUp;

    Lifeline(Socket socket) {
        this.socket = socket;
    }

    void greet(long key, Port port) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment greeting = arena.allocate(GREETING_BYTES, Long.BYTES);
            greeting.set(JAVA_LONG, 0, key);
            greeting.asSlice(PROVIDER_AT, PROVIDER_BYTES).setString(0, port.provider());
            greeting.asSlice(NAME_AT).copyFrom(MemorySegment.ofArray(port.name()));
            // A new connection has room for it, and a broken one shows when it is read.
            socket.send(greeting, 0, GREETING_BYTES, false);
        }
    }

    void listen() {
        if (hungUp) return;
        long count = socket.receive(heard, heardBytes, heard.byteSize() - heardBytes);
        heardBytes += Math.max(0, count);
        hungUp = count < 0 || heardBytes > ALL_BYTES;
    }

    boolean isGreeted() {
        return heardBytes >= GREETING_BYTES;
    }

    boolean hasHungUp() {
        return hungUp;
    }

    long peersKey() {
        return heard.get(JAVA_LONG, 0);
    }

    String peersProvider() {
        return terminated(PROVIDER_AT, PROVIDER_BYTES).getString(0);
    }

    MemorySegment peersName() {
        return terminated(NAME_AT, Port.MAX_NAME_BYTES);
    }

    OptionalInt farewell() {
        return heardBytes == ALL_BYTES ? OptionalInt.of(heard.get(JAVA_INT, GREETING_BYTES)) : OptionalInt.empty();
    }

    void close(int packetsSent) {
        listen(); // Closing with unread bytes would reset the connection.
        try (var arena = Arena.ofConfined()) {
            socket.send(arena.allocateFrom(JAVA_INT, packetsSent), 0, Integer.BYTES, false);
        }
        socket.close();
    }

    private MemorySegment terminated(int at, int bytes) {
        heard.asSlice(at + bytes - 1L, 1).fill((byte) 0);
        return heard.asSlice(at, bytes);
    }
}
