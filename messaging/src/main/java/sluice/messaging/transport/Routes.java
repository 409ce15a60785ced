package sluice.messaging.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an address says: which endpoint it is, and how each of its providers reaches it. Parsing looks up no name.
 *
 * @param node for shm: the same for all endpoints that can reach each other's abstract sockets
 * @param ofi where it meets peers, to tell them its libfabric name
 */
public record Routes(
        long id,
        @Nullable Long node,
        @Nullable InetSocketAddress tcp,
        @Nullable InetSocketAddress ofi) {
    private static final Pattern TEXT = Pattern.compile("sluice/(?<id>[0-9a-f]{16})(?=/)"
            + "(?:/shm:(?<node>[0-9a-f]{16}))?"
            + "(?:/(?<provider>tcp|ofi):(?<host>[0-9.]{7,15}|\\[[0-9a-f:]{2,39}\\]):(?<port>[1-9][0-9]{0,4}))?");

    public static Routes parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) throw malformed(text);
        String node = parts.group("node");
        String host = parts.group("host");
        boolean ofi = "ofi".equals(parts.group("provider"));
        Routes routes;
        try {
            InetSocketAddress socket = host == null
                    ? null
                    : new InetSocketAddress(InetAddress.ofLiteral(host), Integer.parseInt(parts.group("port")));
            routes = new Routes(
                    HexFormat.fromHexDigitsToLong(parts.group("id")),
                    node == null ? null : HexFormat.fromHexDigitsToLong(node),
                    ofi ? null : socket,
                    ofi ? socket : null);
        } catch (IllegalArgumentException _) {
            throw malformed(text);
        }
        // Java also reads 010.1.1 as a host, and not as C would.
        if (!routes.text().equals(text)) throw malformed(text);
        return routes;
    }

    public String text() {
        var text = new StringBuilder("sluice/").append(HexFormat.of().toHexDigits(id));
        if (node != null) text.append("/shm:").append(HexFormat.of().toHexDigits(node));
        if (tcp != null) text.append("/tcp:").append(text(tcp));
        if (ofi != null) text.append("/ofi:").append(text(ofi));
        return text.toString();
    }

    private static String text(InetSocketAddress socket) {
        String host = socket.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + socket.getPort();
    }

    private static IllegalArgumentException malformed(String text) {
        return new IllegalArgumentException(
                "'%s' is not an endpoint's address: pass the text of Endpoint.address() unchanged"
                        .formatted(text.replaceAll("[^ -~]", "?")));
    }
}
