package sluice.app.fabric.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import sluice.app.fabric.check.Reading.Way;

/** On made-up figures. */
class FindingsTest {
    @Test
    void noiseAndAFewMoreSwitchesMakeNoOutlier() {
        var random = new Random(1);
        Findings findings = of(500, pair -> with(pair, 10 + 8 * random.nextDouble(), 1000 - 250 * random.nextDouble()));
        assertEquals(List.of(), findings.outliers());
        assertEquals(List.of(), findings.badPairs());
    }

    @Test
    void aNodeAtHalfItsRateIsNamedAmongThreeOrHundredsAndItsPartnersAreNot() {
        for (int nodes : new int[] {3, 4, 5, 8, 9, 301}) {
            Findings findings = of(nodes, pair -> has(pair, "n1") ? with(pair, 10, 500) : pair);
            assertEquals(List.of("n1"), findings.outliers());
            assertEquals(List.of(), findings.badPairs());
            assertTrue(findings.outliersAreFew());
        }
    }

    @Test
    void aSlowPairBlamesNeitherOfItsNodes() {
        for (int nodes : new int[] {3, 4, 8}) {
            Findings findings = of(nodes, pair -> has(pair, "n0") && has(pair, "n1") ? with(pair, 90, 1000) : pair);
            assertEquals(List.of(), findings.outliers());
            assertEquals(1, findings.badPairs().size());
        }
    }

    @Test
    void whenNobodyReachesAnybodyNoNodeIsBlamed() {
        for (int nodes : new int[] {2, 3, 8}) {
            Findings findings = of(nodes, FindingsTest::lost);
            assertEquals(List.of(), findings.outliers());
            assertEquals(findings.readings(), findings.badPairs());
        }
    }

    @Test
    void halfTheNodesAreNamedButAreTooManyToDrain() {
        Findings findings = of(4, pair -> has(pair, "n0") || has(pair, "n1") ? with(pair, 900, 1000) : pair);
        assertEquals(List.of("n0", "n1"), findings.outliers());
        assertFalse(findings.outliersAreFew());
    }

    @Test
    void sharedMemoryIsNeitherJudgedNorTheNormForANetwork() {
        Findings findings = of(
                3, pair -> has(pair, "n2") ? pair : new Reading(pair.one(), pair.other(), Way.MEMORY, 0.4, 9000, ""));
        assertEquals(List.of(), findings.outliers());
        assertEquals(List.of(), findings.badPairs());
    }

    @Test
    void theReportTellsSlowFromUnreachableAndANodeFromAPair() {
        Findings findings = of(7, pair -> {
            if (has(pair, "n6")) return lost(pair);
            if (has(pair, "n2")) return with(pair, 250, 90);
            return has(pair, "n0") && has(pair, "n1") ? with(pair, 10, 300) : pair;
        });
        assertEquals("""
                NODE  PAIRS  BAD  LATENCY-US  BANDWIDTH-MB/S  VERDICT
                n0        6    3        10.0          1000.0  ok
                n1        6    3        10.0          1000.0  ok
                n2        6    6       250.0            90.0  slow
                n3        6    2        10.0          1000.0  ok
                n4        6    2        10.0          1000.0  ok
                n5        6    2        10.0          1000.0  ok
                n6        6    6           -               -  unreachable

                Node n2 is slow: 250.0 us and 90.0 MB/s, where 10.0 us and 1000.0 MB/s are usual.
                Node n6 is unreachable: No route to host.
                The pair n0 and n1 is slow: 10.0 us and 300.0 MB/s, where 10.0 us and 1000.0 MB/s are usual.
                Nodes: 7. Pairs: 21. Outliers: n[2,6]. Other bad pairs: 1.
                """, new Report(findings).text());
    }

    @Test
    void aReadingCrossesAsOneLineWhateverItsFailureSays() {
        Reading reading = Reading.failed("a", "b", Way.NETWORK, "two\tlines\n".repeat(100));
        assertEquals(Optional.of(reading), Reading.parse(reading.line()));
        assertEquals(Optional.empty(), Reading.parse("[warning] from the JVM"));
    }

    private static Findings of(int nodes, UnaryOperator<Reading> fault) {
        return new Findings(Rounds.pairs(nodes).stream()
                .map(pair -> new Reading("n" + pair.leader(), "n" + pair.follower(), Way.NETWORK, 10, 1000, ""))
                .map(fault)
                .toList());
    }

    private static boolean has(Reading pair, String node) {
        return pair.one().equals(node) || pair.other().equals(node);
    }

    private static Reading with(Reading pair, double micros, double megabytesPerSecond) {
        return new Reading(pair.one(), pair.other(), pair.way(), micros, megabytesPerSecond, "");
    }

    private static Reading lost(Reading pair) {
        return Reading.failed(pair.one(), pair.other(), pair.way(), "No route to host");
    }
}
