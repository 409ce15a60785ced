package sluice.app.fabric.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sluice.app.fabric.check.Findings.Verdict;
import sluice.app.fabric.check.Reading.Way;
import sluice.model.hostlist.HostList;

/** Puts findings into words: a row for each node, then what is amiss. */
record Report(Findings findings) {
    String text() {
        List<String> lines = new ArrayList<>();
        int width = Math.max(
                "NODE".length(),
                findings.nodes().stream().mapToInt(String::length).max().orElse(0));
        String row = "%-" + width + "s  %5s  %3s  %10s  %14s  %s";
        lines.add(row.formatted("NODE", "PAIRS", "BAD", "LATENCY-US", "BANDWIDTH-MB/S", "VERDICT"));
        for (String node : findings.nodes()) {
            List<Reading> own = findings.readingsOf(node);
            List<Reading> telling = telling(node);
            lines.add(row.formatted(
                    node,
                    own.size(),
                    own.stream().filter(findings::isBad).count(),
                    telling.isEmpty() ? "-" : figure(latency(telling)),
                    telling.isEmpty() ? "-" : figure(bandwidth(telling)),
                    verdict(node)));
        }
        lines.add("");
        lines.addAll(notes());
        for (String node : findings.outliers()) lines.add("Node " + node + " is " + reason(node) + ".");
        for (Reading pair : findings.badPairs()) {
            lines.add("The pair " + pair.one() + " and " + pair.other() + " is " + fault(List.of(pair)) + ".");
        }
        lines.add("Nodes: %d. Pairs: %d. Outliers: %s. Other bad pairs: %s."
                .formatted(
                        findings.nodes().size(),
                        findings.readings().size(),
                        findings.outliers().isEmpty() ? "none" : HostList.fold(findings.outliers()),
                        findings.badPairs().isEmpty()
                                ? "none"
                                : findings.badPairs().size()));
        return String.join("\n", lines) + "\n";
    }

    /** Why the node is an outlier. */
    String reason(String node) {
        return fault(findings.readingsOf(node).stream().filter(findings::isBad).toList());
    }

    private String verdict(String node) {
        Verdict verdict = findings.verdictOn(node);
        boolean unclear =
                verdict == Verdict.OK && findings.readingsOf(node).stream().allMatch(findings::isBad);
        return unclear ? "unclear" : verdict.name().toLowerCase(Locale.ROOT);
    }

    /** The node's readings, without those that another node is to blame for. */
    private List<Reading> telling(String node) {
        boolean outlier = findings.verdictOn(node) != Verdict.OK;
        return findings.readingsOf(node).stream()
                .filter(reading -> !reading.hasFailed())
                .filter(reading -> outlier || findings.verdictOn(reading.partnerOf(node)) == Verdict.OK)
                .toList();
    }

    private String fault(List<Reading> bad) {
        List<Reading> slow = bad.stream().filter(findings::isSlow).toList();
        if (slow.isEmpty()) return "unreachable: " + bad.getFirst().failure();
        Findings.Norm norm = findings.norm(slow.getFirst().way()).orElseThrow();
        return String.format(
                Locale.ROOT,
                "slow: %.1f us and %.1f MB/s, where %.1f us and %.1f MB/s are usual",
                latency(slow),
                bandwidth(slow),
                norm.micros(),
                norm.megabytesPerSecond());
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (findings.readings().size() == 1)
            notes.add("One pair has no other to be compared with. It takes three nodes to find a slow one.");
        if (uses(Way.MEMORY))
            notes.add(
                    "Nodes on one machine spoke through its memory. That is no network, so its figures are not judged.");
        if (uses(Way.ONE_MACHINE))
            notes.add("Nodes on one machine compete for its processors, so only gross differences between them count.");
        return notes;
    }

    private boolean uses(Way way) {
        return findings.readings().stream().anyMatch(reading -> reading.way() == way);
    }

    private static double latency(List<Reading> readings) {
        return Findings.median(readings.stream().mapToDouble(Reading::micros));
    }

    private static double bandwidth(List<Reading> readings) {
        return Findings.median(readings.stream().mapToDouble(Reading::megabytesPerSecond));
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
