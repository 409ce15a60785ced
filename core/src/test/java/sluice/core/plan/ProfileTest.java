package sluice.core.plan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProfileTest {
    private static final int END = 60;

    /** The twin: a row for every single moment. Nothing is taken from {@link #END} on. */
    private static final class Table {
        private final long[][] free = new long[END + 1][];

        Table(long[] quantities) {
            for (int moment = 0; moment <= END; moment++) free[moment] = quantities.clone();
        }

        void add(Taking taking, int sign) {
            for (int moment = taking.from; moment < taking.until; moment++)
                for (int i = 0; i < 2; i++) free[moment][i] += sign * taking.amounts[i];
        }

        long[] least(int from, int until) {
            long[] least = {Long.MAX_VALUE, Long.MAX_VALUE};
            for (int moment = from; moment < until; moment++)
                for (int i = 0; i < 2; i++) least[i] = Math.min(least[i], free[Math.min(moment, END)][i]);
            return least;
        }

        boolean has(int from, int length, long[] need) {
            long[] least = least(from, from + length);
            return least[0] >= need[0] && least[1] >= need[1];
        }

        long first(int from, int length, long[] need, boolean wanted) {
            for (int start = from; start <= END; start++) if (has(start, length, need) == wanted) return start;
            return Profile.NEVER;
        }
    }

    private static final class Taking {
        final int from;
        final int until;
        final long[] amounts;

        Taking(Random random) {
            from = random.nextInt(END);
            until = from + random.nextInt(END - from + 1);
            amounts = new long[] {random.nextInt(4), random.nextInt(4)};
        }
    }

    @Test
    void itAnswersAsATableOfEveryMomentDoes() {
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            var profile = new Profile(new long[] {8, 6});
            var table = new Table(new long[] {8, 6});
            List<Taking> taken = new ArrayList<>();
            for (int round = 0; round < 40; round++) {
                if (!taken.isEmpty() && random.nextInt(3) == 0) {
                    Taking taking = taken.remove(random.nextInt(taken.size()));
                    profile.give(taking.from, taking.until, taking.amounts);
                    table.add(taking, 1);
                } else {
                    taken.add(new Taking(random));
                    profile.take(taken.getLast().from, taken.getLast().until, taken.getLast().amounts);
                    table.add(taken.getLast(), -1);
                }
                compare(round % 2 == 0 ? profile : new Profile(profile), table, random, "seed " + seed);
            }
        }
    }

    @Test
    void whatIsGivenBackLeavesNoStep() {
        var profile = new Profile(new long[] {4});
        profile.take(10, 20, new long[] {1});
        profile.take(Profile.ALWAYS, 15, new long[] {2});
        profile.give(10, 20, new long[] {1});
        profile.give(Profile.ALWAYS, 15, new long[] {2});
        assertEquals(Profile.NEVER, profile.changeAfter(Profile.ALWAYS));
    }

    private static void compare(Profile profile, Table table, Random random, String seed) {
        int from = random.nextInt(END);
        int length = 1 + random.nextInt(20);
        long[] need = {random.nextInt(10), random.nextInt(7)};
        assertArrayEquals(table.least(from, from + length), profile.least(from, from + length), seed);
        assertEquals(table.first(from, length, need, true), profile.earliest(from, length, need), seed);
        assertEquals(table.first(from, 1, need, false), profile.lastsUntil(from, Profile.NEVER, need), seed);
        assertEquals(Math.min(8, table.least(0, from + 1)[0]), profile.leastBefore(from + 1), seed);
        for (int start = from; start < Math.min(END, profile.leastChangesAfter(from, length)); start++)
            assertArrayEquals(table.least(from, from + length), table.least(start, start + length), seed);
    }
}
