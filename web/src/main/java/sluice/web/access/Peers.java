package sluice.web.access;

import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.server.ConnectionMetaData;
import sluice.model.text.Text;
import sluice.web.route.Call;

/**
 * Tells which user of this machine holds the other end of a connection. A browser sends a cookie of localhost to every
 * port, so any user who lures it to a server of theirs has the cookie. It is therefore good only from the user who
 * logged in; through {@code ssh -L} that is the user too.
 */
final class Peers {
    /** For another machine, and for a kernel that does not tell. */
    private static final String UNKNOWN = "unknown";

    private static final String ESTABLISHED = "01";
    private static final int LOCAL_COLUMN = 1;
    private static final int REMOTE_COLUMN = 2;
    private static final int STATE_COLUMN = 3;
    private static final int UID_COLUMN = 7;
    private static final int IPV6_BYTES = 16;

    private Peers() {}

    /** A uid, or {@code unknown}. It is looked up once for a connection. */
    static String of(Context http) {
        ConnectionMetaData connection = Call.connection(http);
        if (connection.getAttribute(Peers.class.getName()) instanceof String known) return known;
        var client = (InetSocketAddress) connection.getRemoteSocketAddress();
        var server = (InetSocketAddress) connection.getLocalSocketAddress();
        String owner = client.getAddress().isLoopbackAddress()
                ? find("tcp", client, server)
                        .or(() -> find("tcp6", client, server))
                        .orElse(UNKNOWN)
                : UNKNOWN;
        if (!owner.equals(UNKNOWN)) connection.setAttribute(Peers.class.getName(), owner);
        return owner;
    }

    private static Optional<String> find(String table, InetSocketAddress client, InetSocketAddress server) {
        boolean wide = table.equals("tcp6");
        List<String> ends = List.of(entry(client, wide), entry(server, wide));
        try (Stream<String> lines = Files.lines(Path.of("/proc/net", table))) {
            return lines.filter(line -> line.contains(ends.getFirst()))
                    .map(line -> Text.split(line, ' '))
                    // A socket that has been closed is listed as root's.
                    .filter(row -> row.subList(LOCAL_COLUMN, REMOTE_COLUMN + 1).equals(ends)
                            && row.get(STATE_COLUMN).equals(ESTABLISHED))
                    .map(row -> row.get(UID_COLUMN))
                    .findFirst();
        } catch (IOException | UncheckedIOException noSuchTable) {
            return Optional.empty();
        }
    }

    /** As the kernel prints it: each word of the address in the machine's own byte order. */
    private static String entry(InetSocketAddress end, boolean wide) {
        ByteBuffer words = ByteBuffer.wrap(bytes(end.getAddress(), wide)).order(ByteOrder.nativeOrder());
        var text = new StringBuilder();
        while (words.hasRemaining()) text.append("%08X".formatted(words.getInt()));
        return text + ":%04X".formatted(end.getPort());
    }

    private static byte[] bytes(InetAddress address, boolean wide) {
        byte[] plain = address.getAddress();
        if (!wide || plain.length == IPV6_BYTES) return plain;
        return ByteBuffer.allocate(IPV6_BYTES)
                .putLong(0)
                .putInt(0xFFFF)
                .put(plain)
                .array();
    }
}
