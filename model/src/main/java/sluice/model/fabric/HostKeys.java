package sluice.model.fabric;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;

/** How a host of the fabric is matched with a node: without regard to case or domain. */
public final class HostKeys {
    private HostKeys() {}

    public static String of(String host) {
        int dot = host.indexOf('.');
        return (dot < 0 ? host : host.substring(0, dot)).toLowerCase(Locale.ROOT);
    }

    /** What is found under the node's name, or else under its NodeHostname. */
    public static <T> @Nullable T find(NodeConfig node, Function<String, @Nullable T> byKey) {
        T found = byKey.apply(of(node.name()));
        return found != null ? found : byKey.apply(of(node.hostname()));
    }
}
