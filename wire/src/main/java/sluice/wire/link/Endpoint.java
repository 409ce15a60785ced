package sluice.wire.link;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** A host's name or address, and a port. To listen on, port 0 means any that is free. */
public record Endpoint(String host, int port) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern FORM =
            Pattern.compile("(?:([\\w.-]{1,253})|\\[([\\w:.%-]{2,100})\\])(?::(\\d{1,5}))?");

    /** {@code HOST:PORT}, with an IPv6 address in brackets. */
    public static Endpoint parse(String text) {
        return parse(text, -1);
    }

    /** The same, where the port may be left out. */
    public static Endpoint parse(String text, int defaultPort) {
        Matcher parts = FORM.matcher(text);
        int port = !parts.matches() ? -1 : parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        if (port < 0 || port > MAX_PORT) {
            throw new Refused(
                    Code.BAD_VALUE,
                    Excerpt.of(text) + " is not a host and a port.",
                    "Write it as head:6817, 10.0.0.1:6817 or [fd00::1]:6817.");
        }
        return new Endpoint(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
    }

    static Endpoint of(InetSocketAddress address) {
        return new Endpoint(address.getAddress().getHostAddress(), address.getPort());
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
