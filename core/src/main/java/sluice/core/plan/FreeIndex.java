package sluice.core.plan;

import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;

/** Which nodes have about how much free at this moment, as sets of bits: 64 nodes are passed over in one step. */
final class FreeIndex {
    private final Levels cpus;
    private final Levels memory;
    private final Levels gpus;
    private final long[] vacant;
    private final long[] inService;
    private final long[] awake;
    private final long[] cpusOf;
    private long freeCpus;
    private int sleepers;

    FreeIndex(NodeTable table) {
        cpus = new Levels(table);
        memory = new Levels(table);
        gpus = new Levels(table);
        vacant = new long[table.blocks()];
        inService = new long[table.blocks()];
        awake = new long[table.blocks()];
        cpusOf = new long[table.size()];
    }

    void update(int position, Timeline timeline, boolean takesJobs, boolean isAwake) {
        long free = takesJobs ? Math.max(0, timeline.freeNow(Room.CPUS)) : 0;
        freeCpus += free - cpusOf[position];
        cpusOf[position] = free;
        cpus.update(position, free);
        memory.update(position, timeline.freeNow(Room.MEMORY));
        gpus.update(position, timeline.freeNow(Room.GPUS));
        set(vacant, position, timeline.freeNow(Room.VACANCY) > 0);
        if (isInService(position) && !isAwake(position)) sleepers--;
        if (takesJobs && !isAwake) sleepers++;
        set(inService, position, takesJobs);
        set(awake, position, isAwake);
    }

    /** On all the nodes that are in service. */
    long freeCpus() {
        return freeCpus;
    }

    boolean hasSleepers() {
        return sleepers > 0;
    }

    boolean isInService(int position) {
        return (inService[position / NodeGroup.BLOCK] & 1L << position) != 0;
    }

    long inService(int block) {
        return inService[block];
    }

    long awake(int block) {
        return awake[block];
    }

    /** Every node of the block that meets the need, and none that has less than half of it. */
    long mayMeet(int block, Need need) {
        long nodes = cpus.withAbout(need.cpus(), block);
        if (nodes == 0) return 0;
        if (need.vacancy()) nodes &= vacant[block];
        return nodes & memory.withAbout(need.memoryMiB(), block) & gpus.withAbout(need.gpus(), block);
    }

    private boolean isAwake(int position) {
        return (awake[position / NodeGroup.BLOCK] & 1L << position) != 0;
    }

    private static void set(long[] bits, int position, boolean value) {
        if (value) bits[position / NodeGroup.BLOCK] |= 1L << position;
        else bits[position / NodeGroup.BLOCK] &= ~(1L << position);
    }

    /** For each power of two, the nodes that have at least so much of one quantity. */
    private static final class Levels {
        private final long[][] atLeast;
        private final int[] levelOf;

        Levels(NodeTable table) {
            atLeast = new long[Long.SIZE][table.blocks()];
            levelOf = new int[table.size()];
        }

        void update(int position, long amount) {
            int level = level(amount);
            for (int i = levelOf[position]; i < level; i++) set(atLeast[i + 1], position, true);
            for (int i = levelOf[position]; i > level; i--) set(atLeast[i], position, false);
            levelOf[position] = level;
        }

        long withAbout(long amount, int block) {
            return amount <= 0 ? -1L : atLeast[level(amount)][block];
        }

        private static int level(long amount) {
            return amount <= 0 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(amount);
        }
    }
}
