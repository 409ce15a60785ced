package sluice.app.fabric.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import sluice.app.fabric.check.Reading.Way;
import sluice.app.fabric.check.Rounds.Pair;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Ranks;
import sluice.messaging.measure.Processors;

/**
 * The check's task on one node. Rank 0 prints a {@link Reading} for each pair. Rounds are kept apart, and figures shared, through
 * the launcher, so that neither depends on the network that is in doubt.
 */
public final class CheckTask {
    /** A pair that is slow because of a passing disturbance must not get a node drained. */
    private static final int MAX_RETRIES = 5;

    private final Ranks ranks;
    private final Probe probe = new Probe();
    private final List<String> nodes;
    private final List<String> machines;
    private final Map<Pair, Reading> readings = new LinkedHashMap<>();
    private final Map<Pair, Integer> tries = new HashMap<>();

    private CheckTask(Ranks ranks) throws IOException {
        this.ranks = ranks;
        nodes = ranks.gather(System.getenv().getOrDefault("SLURMD_NODENAME", "rank" + ranks.rank()));
        machines = ranks.gather(Files.readString(Path.of("/proc/sys/kernel/random/boot_id")));
    }

    /** The arguments are a {@link Provider} and, if one was chosen, a network interface. */
    public static void main(String[] arguments) throws InterruptedException {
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

    /** A pair's better figures may raise the norm, and make others slow that then get their own retries. */
    private void run() throws InterruptedException {
        for (List<Pair> pairs = Rounds.pairs(ranks.size()); !pairs.isEmpty(); pairs = pairsToRetry()) measure(pairs);
        if (ranks.rank() == 0) readings.values().forEach(reading -> System.out.println(reading.line()));
    }

    private List<Pair> pairsToRetry() {
        var findings = new Findings(List.copyOf(readings.values()));
        return readings.entrySet().stream()
                .filter(entry -> findings.isSlow(entry.getValue()) && triesOf(entry.getKey()) <= MAX_RETRIES)
                .map(Map.Entry::getKey)
                .toList();
    }

    private void measure(List<Pair> pairs) throws InterruptedException {
        for (List<Pair> round : Rounds.of(pairs, machines)) {
            String own = "";
            for (Pair pair : round) {
                if (pair.leader() == ranks.rank())
                    own = onNewThread(() -> lead(pair).line());
                if (pair.follower() == ranks.rank()) own = onNewThread(() -> follow(pair));
            }
            List<String> lines = ranks.gather(own);
            for (Pair pair : round) {
                readings.merge(pair, Reading.parse(lines.get(pair.leader())).orElseThrow(), Reading::bestWith);
                tries.merge(pair, 1, Integer::sum);
            }
        }
    }

    private Reading lead(Pair pair) throws InterruptedException {
        int peer = pair.follower();
        String self = nodes.get(ranks.rank());
        Way way = wayTo(peer);
        var wire = new Wire(ranks.endpoint(), peer, spins(pair));
        try {
            wire.send(MemorySegment.ofArray(new int[] {way == Way.NETWORK ? -1 : Processors.stay()}));
            // On one machine, only the fastest trip shows what lies between the two.
            Probe.Figures figures = probe.lead(wire, way == Way.NETWORK ? 0.5 : 0);
            return new Reading(self, nodes.get(peer), way, figures.micros(), figures.megabytesPerSecond(), "");
        } catch (IOException failure) {
            return Reading.failed(self, nodes.get(peer), way, String.valueOf(failure.getMessage()));
        }
    }

    /** Has nothing to tell: if it fails, so does the leader. */
    private String follow(Pair pair) throws InterruptedException {
        var wire = new Wire(ranks.endpoint(), pair.leader(), spins(pair));
        var leadersProcessor = new int[1];
        try {
            wire.receive(MemorySegment.ofArray(leadersProcessor));
            Processors.avoid(leadersProcessor[0]);
            probe.follow(wire);
        } catch (IOException _) {
            // The wire has disconnected.
        }
        return "";
    }

    /**
     * On a busy machine, a thread that gives way loses a time slice at every trip. One that spins does if it shares its only
     * processor with the peer. So the tries take turns.
     */
    private boolean spins(Pair pair) {
        return triesOf(pair) % 2 == 1;
    }

    private int triesOf(Pair pair) {
        return tries.getOrDefault(pair, 0);
    }

    /** A thread that has chosen its processors keeps to them. */
    private static String onNewThread(Callable<String> work) throws InterruptedException {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().start(task).join();
        if (task.state() == Future.State.FAILED) throw new IllegalStateException(task.exceptionNow());
        return task.resultNow();
    }

    private Way wayTo(int peer) {
        if (ranks.endpoint().peers().provider(peer) == Provider.SHM) return Way.MEMORY;
        return machines.get(peer).equals(machines.get(ranks.rank())) ? Way.ONE_MACHINE : Way.NETWORK;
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
