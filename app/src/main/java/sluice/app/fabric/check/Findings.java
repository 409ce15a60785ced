package sluice.app.fabric.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import sluice.app.fabric.check.Reading.Way;
import sluice.model.hostlist.HostList;

/**
 * Which pairs are bad, and which nodes are to blame for that.
 *
 * <p>The norm is the median of each node's best figure. The median of all pairs would not do: one slow node of three is in two
 * pairs of the three. A node is blamed only on the word of witnesses, which are partners that did well with some node.
 */
final class Findings {
    enum Verdict {
        OK,
        SLOW,
        UNREACHABLE
    }

    /** What is usual, and the figures beyond which a pair is slow. */
    record Norm(double micros, double megabytesPerSecond, double maxMicros, double minMegabytesPerSecond) {}

    /** The least by which a slow pair differs, however alike the others are. */
    private record Margin(double latencyFactor, double micros, double bandwidthFactor) {}

    /** A few more switches stay within this, and a link at half its rate does not. */
    private static final Margin ON_A_NETWORK = new Margin(2, 5, 1.5);

    private static final Margin ON_ONE_MACHINE = new Margin(4, 200, 5);

    /** Three standard deviations, in median absolute deviations. */
    private static final double DEVIATIONS = 3 * 1.4826;

    private static final int MIN_WITNESSES = 2;
    private static final double SHARE_TO_BLAME = 0.75;

    private final List<Reading> readings;
    private final NavigableMap<String, List<Reading>> byNode = new TreeMap<>(HostList.ORDER);
    private final Map<Way, Norm> norms = new EnumMap<>(Way.class);
    private final Set<String> witnesses = new HashSet<>();

    Findings(List<Reading> readings) {
        this.readings = readings;
        for (Reading reading : readings) {
            for (String node : List.of(reading.one(), reading.other())) {
                byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(reading);
            }
        }
        learnNorm(Way.NETWORK, ON_A_NETWORK);
        learnNorm(Way.ONE_MACHINE, ON_ONE_MACHINE);
        for (Reading reading : readings) {
            if (isEvidence(reading) && !isBad(reading)) witnesses.addAll(List.of(reading.one(), reading.other()));
        }
    }

    List<Reading> readings() {
        return readings;
    }

    List<String> nodes() {
        return List.copyOf(byNode.keySet());
    }

    List<Reading> readingsOf(String node) {
        return byNode.getOrDefault(node, List.of());
    }

    /** There is none for shared memory, which is never judged. */
    Optional<Norm> norm(Way way) {
        return Optional.ofNullable(norms.get(way));
    }

    boolean isSlow(Reading reading) {
        Norm norm = norms.get(reading.way());
        if (norm == null || reading.hasFailed()) return false;
        return reading.micros() > norm.maxMicros() || reading.megabytesPerSecond() < norm.minMegabytesPerSecond();
    }

    boolean isBad(Reading reading) {
        return reading.hasFailed() || isSlow(reading);
    }

    Verdict verdictOn(String node) {
        List<Reading> witnessed = readingsOf(node).stream()
                .filter(reading -> isEvidence(reading) && witnesses.contains(reading.partnerOf(node)))
                .toList();
        List<Reading> bad = witnessed.stream().filter(this::isBad).toList();
        if (bad.size() < MIN_WITNESSES || bad.size() < SHARE_TO_BLAME * witnessed.size()) return Verdict.OK;
        return bad.stream().allMatch(Reading::hasFailed) ? Verdict.UNREACHABLE : Verdict.SLOW;
    }

    List<String> outliers() {
        return nodes().stream().filter(node -> verdictOn(node) != Verdict.OK).toList();
    }

    /** The bad pairs that no outlier accounts for. */
    List<Reading> badPairs() {
        Set<String> outliers = Set.copyOf(outliers());
        return readings.stream()
                .filter(reading ->
                        isBad(reading) && !outliers.contains(reading.one()) && !outliers.contains(reading.other()))
                .toList();
    }

    /** If half the nodes seem bad, the fault is more likely in what they share, and draining would stop the cluster. */
    boolean outliersAreFew() {
        return 2 * outliers().size() < byNode.size();
    }

    /** The lower of two middles. There must be a value. */
    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[(sorted.length - 1) / 2];
    }

    private static boolean isEvidence(Reading reading) {
        return reading.way() != Way.MEMORY;
    }

    private void learnNorm(Way way, Margin margin) {
        double[] latencies = leastOfEachNode(way, Reading::micros);
        if (latencies.length == 0) return;
        double[] paces = leastOfEachNode(way, reading -> 1 / reading.megabytesPerSecond());
        double micros = median(Arrays.stream(latencies));
        double bandwidth = 1 / median(Arrays.stream(paces));
        double maxMicros =
                Math.max(micros * Math.max(margin.latencyFactor(), scatter(latencies)), micros + margin.micros());
        norms.put(
                way,
                new Norm(micros, bandwidth, maxMicros, bandwidth / Math.max(margin.bandwidthFactor(), scatter(paces))));
    }

    private double[] leastOfEachNode(Way way, ToDoubleFunction<Reading> cost) {
        return byNode.values().stream()
                .flatMapToDouble(own -> own.stream()
                        .filter(reading -> reading.way() == way && !reading.hasFailed())
                        .mapToDouble(cost)
                        .min()
                        .stream())
                .toArray();
    }

    /** The factor within which values like these stay. */
    private static double scatter(double[] values) {
        double middle = median(Arrays.stream(values));
        return Math.exp(DEVIATIONS * median(Arrays.stream(values).map(value -> Math.abs(Math.log(value / middle)))));
    }
}
