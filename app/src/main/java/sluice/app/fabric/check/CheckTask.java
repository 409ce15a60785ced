package sluice.app.fabric.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.app.fabric.check.Reading.Way;
import sluice.app.fabric.check.Rounds.Pair;
import sluice.messaging.MessagingException;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Ranks;

/**
 * The check's task on one node. Rank 0 prints a {@link Reading} for each pair. Rounds are kept apart, and figures shared, through
 * the launcher, so that neither depends on the network that is in doubt.
 */
public final class CheckTask {
    /** A pair that is slow because of a passing disturbance must not get a node drained. */
    private static final int MAX_RETRIES = 3;

    private final Ranks ranks;
    private final Probe probe;
    private final List<String> nodes;
    private final List<String> machines;
    private final Map<Pair, Reading> readings = new LinkedHashMap<>();

    private CheckTask(Ranks ranks) throws IOException {
        this.ranks = ranks;
        probe = new Probe(ranks.messenger());
        nodes = ranks.gather(System.getenv().getOrDefault("SLURMD_NODENAME", "rank" + ranks.rank()));
        machines = ranks.gather(Files.readString(Path.of("/proc/sys/kernel/random/boot_id")));
    }

    /** The arguments are a {@link Provider} and, if one was chosen, a network interface. */
    public static void main(String[] arguments) {
        try {
            Options options = Options.defaults().provider(Provider.valueOf(arguments[0]));
            try (var ranks = Ranks.join(arguments.length > 1 ? options.host(addressOf(arguments[1])) : options)) {
                new CheckTask(ranks).run();
            }
        } catch (IOException | UncheckedIOException | IllegalArgumentException failure) {
            System.err.println("sluice: error: On " + System.getenv("SLURMD_NODENAME") + ": " + failure.getMessage());
            System.exit(1);
        }
    }

    private void run() {
        measure(Rounds.pairs(ranks.size()));
        for (int retry = 0; retry < MAX_RETRIES; retry++) measure(slowPairs());
        if (ranks.rank() == 0) readings.values().forEach(reading -> System.out.println(reading.line()));
    }

    private List<Pair> slowPairs() {
        var findings = new Findings(List.copyOf(readings.values()));
        return readings.entrySet().stream()
                .filter(entry -> findings.isSlow(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private void measure(List<Pair> pairs) {
        for (List<Pair> round : Rounds.of(pairs, machines)) {
            String own = "";
            for (Pair pair : round) {
                if (pair.leader() == ranks.rank()) own = lead(pair.follower()).line();
                if (pair.follower() == ranks.rank()) follow(pair.leader());
            }
            List<String> lines = ranks.gather(own);
            for (Pair pair : round) {
                readings.merge(pair, Reading.parse(lines.get(pair.leader())).orElseThrow(), Reading::bestWith);
            }
        }
    }

    private Reading lead(int peer) {
        String self = nodes.get(ranks.rank());
        Way way = wayTo(peer);
        try {
            // On one machine the two compete for its processors, and only the fastest trip shows what lies between
            // them.
            Probe.Figures figures = probe.lead(peer, way == Way.NETWORK ? 0.5 : 0);
            return new Reading(self, nodes.get(peer), way, figures.micros(), figures.megabytesPerSecond(), "");
        } catch (MessagingException | IOException failure) {
            ranks.endpoint().peers().disconnect(peer);
            return Reading.failed(self, nodes.get(peer), way, explain(failure));
        }
    }

    private void follow(int peer) {
        try {
            probe.follow(peer);
        } catch (MessagingException _) {
            ranks.endpoint().peers().disconnect(peer); // So the leader fails too, and reports it.
        }
    }

    private Way wayTo(int peer) {
        if (ranks.endpoint().peers().provider(peer) == Provider.SHM) return Way.MEMORY;
        return machines.get(peer).equals(machines.get(ranks.rank())) ? Way.ONE_MACHINE : Way.NETWORK;
    }

    private static String explain(Exception failure) {
        if (!(failure instanceof MessagingException messaging)) return String.valueOf(failure.getMessage());
        return switch (messaging.status()) {
            case CANCELLED -> "no answer in " + Probe.PATIENCE.toSeconds() + " s";
            default -> String.valueOf(failure.getMessage()).replaceFirst(".*: ", "");
        };
    }

    private static InetAddress addressOf(String name) throws IOException {
        return Stream.ofNullable(NetworkInterface.getByName(name))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLinkLocalAddress())
                .min(Comparator.comparing(address -> address instanceof Inet6Address))
                .orElseThrow(
                        () -> new IOException("no interface " + name + " has an address; `ip address` lists them"));
    }
}
