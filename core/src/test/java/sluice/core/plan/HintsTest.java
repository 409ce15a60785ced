package sluice.core.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;

class HintsTest {
    private final NodeTable table = new NodeTable(Story.CONFIG);
    private final NodeGroup group = table.group(List.of("n1", "n2"));

    /** Otherwise a bound could be too high, and a search would pass over a node that would do. */
    @Test
    void eachFinerQuestionAsksForNoLessThanTheOneBeforeAndNoMoreThanTheJob() {
        var random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            var free = new FreeIndex(table);
            if (random.nextBoolean()) free.update(0, new Timeline(new long[] {4, 0, 0, 1}), true, true);
            var hints = new Hints(table, free);
            var need = new Need(
                    1 + random.nextInt(200), random.nextInt(1 << random.nextInt(20)), random.nextInt(4), i % 5 == 0);
            long length = 1L + random.nextInt(1 << random.nextInt(30));
            Bounds bounds = hints.starts(group, need, length);
            for (int split = 0; split < 4; split++) {
                bounds.misled = Long.MAX_VALUE;
                Bounds finer = hints.starts(group, need, length);
                assertTrue(bounds.length <= finer.length && finer.length <= length, "length " + length);
                for (int q = 0; q < finer.need.length; q++)
                    assertTrue(
                            bounds.need[q] <= finer.need[q] && finer.need[q] <= Room.quantities(need)[q],
                            need.toString());
                bounds = finer;
            }
        }
    }

    @Test
    void onlyTheBoundOfANodeThatGainsRoomIsForgotten() {
        var hints = new Hints(table, new FreeIndex(table));
        var need = new Need(2, 0, 0, false);
        hints.starts(group, need, 100).raise(0, 7);
        hints.starts(group, need, 100).raise(1, 7);
        hints.gained(1);
        assertEquals(7, hints.starts(group, need, 100).ofNode(0));
        assertEquals(Bounds.UNKNOWN, hints.starts(group, need, 100).ofNode(1));
    }
}
