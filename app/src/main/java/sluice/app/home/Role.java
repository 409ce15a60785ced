package sluice.app.home;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Network;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.wire.link.Endpoint;

/** What a home's daemon is in its cluster. The home remembers it, so that a plain {@code sluice up} brings it back. */
public sealed interface Role {
    /** It runs no jobs. */
    boolean submitOnly();

    /** As {@code key=value} words. */
    String format();

    /**
     * Has the controller.
     *
     * @param listen null if no other machine can join
     * @param name of the one node that it runs; null for the host's name, or for all that a slurm.conf puts here
     */
    record Head(@Nullable Endpoint listen, @Nullable String name, boolean submitOnly) implements Role {
        public static final Head ALONE = new Head(null, null, false);

        @Override
        public String format() {
            return "listen=" + orEmpty(listen) + " name=" + orEmpty(name) + " submit-only=" + submitOnly;
        }
    }

    /**
     * Has joined another machine's cluster.
     *
     * @param address where other machines reach it, if not at the one from which it reaches the controller
     * @param cluster the fingerprint of the cluster's authority
     * @param tokenDigest by which the same join line is known again
     */
    record Joined(
            Endpoint controller,
            String name,
            boolean submitOnly,
            @Nullable Endpoint address,
            Network network,
            String cluster,
            String tokenDigest)
            implements Role {
        @Override
        public String format() {
            return "controller=" + controller + " name=" + name + " submit-only=" + submitOnly + " address="
                    + orEmpty(address) + " backends=" + Role.format(network) + " cluster=" + cluster + " token="
                    + tokenDigest;
        }

        /** Such as {@code compute node n1 of the cluster at head:6817}. */
        public String summary() {
            return (submitOnly ? "login" : "compute") + " node " + name + " of the cluster at " + controller;
        }
    }

    static Role of(Home home) throws IOException {
        String line = Home.readLine(home.roleFile()).orElse(Head.ALONE.format());
        var values = new HashMap<String, String>();
        for (String word : Text.split(line, ' ')) {
            String[] pair = word.split("=", 2);
            if (pair.length == 2 && !pair[1].isEmpty()) values.put(pair[0], pair[1]);
        }
        try {
            return of(values);
        } catch (Refused | IllegalArgumentException damaged) {
            throw new Refused(
                    Code.BAD_VALUE,
                    home.roleFile() + " is damaged.",
                    "Delete it, and run `sluice up --listen` or `sluice join` again.");
        }
    }

    private static Role of(Map<String, String> values) {
        boolean submitOnly = Boolean.parseBoolean(required(values, "submit-only"));
        Endpoint controller = endpoint(values.get("controller"));
        if (controller == null) return new Head(endpoint(values.get("listen")), values.get("name"), submitOnly);
        return new Joined(
                controller,
                required(values, "name"),
                submitOnly,
                endpoint(values.get("address")),
                network(required(values, "backends")),
                required(values, "cluster"),
                required(values, "token"));
    }

    default void rememberIn(Home home) throws IOException {
        if (equals(Head.ALONE)) Files.deleteIfExists(home.roleFile());
        else Home.replaceLine(home.roleFile(), format());
    }

    static String format(Network network) {
        return network.backends().stream()
                .map(backend -> backend.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(","));
    }

    static Network network(String backends) {
        List<String> names = Text.split(backends.toUpperCase(Locale.ROOT), ',');
        return new Network(names.stream().map(Network.Backend::valueOf).toList());
    }

    private static String required(Map<String, String> values, String key) {
        String value = values.get(key);
        if (value == null) throw new IllegalArgumentException("no " + key);
        return value;
    }

    private static @Nullable Endpoint endpoint(@Nullable String text) {
        return text == null ? null : Endpoint.parse(text);
    }

    private static String orEmpty(@Nullable Object value) {
        return Objects.toString(value, "");
    }
}
