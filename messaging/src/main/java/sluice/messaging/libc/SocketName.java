package sluice.messaging.libc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Where a socket listens, as the bytes of a {@code sockaddr}. */
public final class SocketName {
    private static final short UNIX = 1;
    private static final short INET = 2;
    private static final short INET6 = 10;

    private final ByteBuffer bytes;

    private SocketName(short family, int size) {
        bytes = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder()).putShort(0, family);
        bytes.order(ByteOrder.BIG_ENDIAN);
    }

    /** A name in Linux's abstract space, which is no file and goes with its socket. */
    public static SocketName ofAbstract(String text) {
        var name = new SocketName(UNIX, 3 + text.length());
        name.bytes.put(3, text.getBytes(US_ASCII));
        return name;
    }

    public static SocketName of(InetSocketAddress address) {
        byte[] host = address.getAddress().getAddress();
        boolean four = host.length == 4;
        var name = four ? new SocketName(INET, 16) : new SocketName(INET6, 28);
        name.bytes.putShort(2, (short) address.getPort()).put(four ? 4 : 8, host);
        return name;
    }

    MemorySegment in(Arena arena) {
        return arena.allocate(bytes.capacity(), Long.BYTES).copyFrom(MemorySegment.ofArray(bytes.array()));
    }
}
