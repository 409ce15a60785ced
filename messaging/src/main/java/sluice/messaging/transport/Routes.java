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
 */
public record Routes(long id, @Nullable Long node, @Nullable InetSocketAddress tcp) {
    private static final Pattern TEXT = Pattern.compile("sluice/(?<id>[0-9a-f]{16})(?=/)"
            + "(?:/shm:(?<node>[0-9a-f]{16}))?"
            + "(?:/tcp:(?<host>[0-9.]{7,15}|\\[[0-9a-f:]{2,39}\\]):(?<port>[1-9][0-9]{0,4}))?");

    public static Routes parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) throw malformed(text);
        String node = parts.group("node");
        String host = parts.group("host");
        Routes routes;
        try {
            routes = new Routes(
                    HexFormat.fromHexDigitsToLong(parts.group("id")),
                    node == null ? null : HexFormat.fromHexDigitsToLong(node),
                    host == null
                            ? null
                            : new InetSocketAddress(
                                    InetAddress.ofLiteral(host), Integer.parseInt(parts.group("port"))));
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
        if (tcp != null) {
            String host = tcp.getAddress().getHostAddress();
            text.append("/tcp:").append(host.contains(":") ? "[" + host + "]" : host);
            text.append(':').append(tcp.getPort());
        }
        return text.toString();
    }

    private static IllegalArgumentException malformed(String text) {
        return new IllegalArgumentException(
                "'%s' is not an endpoint's address: pass the text of Endpoint.address() unchanged"
                        .formatted(text.replaceAll("[^ -~]", "?")));
    }
}
