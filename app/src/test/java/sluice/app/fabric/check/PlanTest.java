package sluice.app.fabric.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.app.fabric.check.Rounds.Pair;
import sluice.model.refusal.Refused;

/** Which nodes are checked, and in what order. */
class PlanTest {
    private static final String LISTING = """
            n1 main idle up
            n1 short idle up
            n2 main idle up
            n3 main allocated up
            n4 main idle* up
            n5 gpu idle up
            n6 old idle down
            """;

    @Test
    void roundsStayFewAndGiveNoNodeTwoPartnersAtOnce() {
        for (int nodes : new int[] {1, 2, 3, 8, 9, 500, 501}) {
            List<Pair> pairs = Rounds.pairs(nodes);
            assertEquals(pairs.size(), Set.copyOf(pairs).size());
            if (nodes <= 8) assertEquals(nodes * (nodes - 1) / 2, pairs.size());
            else assertEquals(nodes / 2 * Rounds.MAX_PARTNERS, pairs.size());
            List<List<Pair>> rounds = Rounds.of(
                    pairs, IntStream.range(0, nodes).mapToObj(Integer::toString).toList());
            assertTrue(rounds.size() <= Rounds.MAX_PARTNERS);
            for (List<Pair> round : rounds) {
                Set<Integer> busy = new HashSet<>();
                for (Pair pair : round) assertTrue(busy.add(pair.leader()) && busy.add(pair.follower()));
            }
        }
    }

    @Test
    void pairsOnOneMachineTakeTurns() {
        assertEquals(
                6, Rounds.of(Rounds.pairs(4), Collections.nCopies(4, "same")).size());
    }

    @Test
    void theIdleNodesOfOnePartitionAreCheckedAndEveryOtherIsAccountedFor() {
        Selection selection = Selection.of(LISTING, Optional.empty());
        assertEquals(List.of("n1", "n2"), selection.nodes());
        assertFalse(selection.allRespond());
        assertEquals(
                List.of(
                        "Not checked (allocated): n3",
                        "Not checked (idle, not responding): n4",
                        "Not checked (not in partition main): n5",
                        "Not checked (partition not up): n6"),
                selection.omissions());
    }

    @Test
    void aBusyNodeThatIsNamedIsWaitedForAndAnUnknownOneIsRefused() {
        assertEquals(
                List.of("n1", "n3"),
                Selection.of(LISTING, Optional.of(Set.of("n1", "n3"))).nodes());
        assertThrows(Refused.class, () -> Selection.of(LISTING, Optional.of(Set.of("n1", "n9"))));
    }
}
