package sluice.app.fabric.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Who is timed with whom, and when. Every task works out the same plan. */
final class Rounds {
    /** Enough to tell a node from a pair, so that the time does not grow with the cluster. */
    static final int MAX_PARTNERS = 7;

    /** Two ranks. */
    record Pair(int leader, int follower) {}

    private Rounds() {}

    /** The first rounds of a round-robin tournament, seated at random so that a node meets others near and far. */
    static List<Pair> pairs(int nodes) {
        int seats = nodes + nodes % 2;
        List<Integer> seated = new ArrayList<>(IntStream.range(0, seats).boxed().toList());
        Collections.shuffle(seated, new Random(nodes));
        List<Pair> pairs = new ArrayList<>();
        for (int round = 0; round < Math.min(seats - 1, MAX_PARTNERS); round++) {
            for (int seat = 0; seat < seats / 2; seat++) {
                int one = seated.get(seat);
                int other = seated.get(seats - 1 - seat);
                if (Math.max(one, other) < nodes) pairs.add(new Pair(Math.min(one, other), Math.max(one, other)));
            }
            Collections.rotate(seated.subList(1, seats), 1);
        }
        return pairs;
    }

    /** Rounds in which no machine serves two pairs. The machines are by rank, and several nodes may be on one. */
    static List<List<Pair>> of(List<Pair> pairs, List<String> machines) {
        List<List<Pair>> rounds = new ArrayList<>();
        Map<String, Integer> freeFrom = new HashMap<>();
        for (Pair pair : pairs) {
            String one = machines.get(pair.leader());
            String other = machines.get(pair.follower());
            int round = Math.max(freeFrom.getOrDefault(one, 0), freeFrom.getOrDefault(other, 0));
            if (round == rounds.size()) rounds.add(new ArrayList<>());
            rounds.get(round).add(pair);
            freeFrom.put(one, round + 1);
            freeFrom.put(other, round + 1);
        }
        return rounds;
    }
}
