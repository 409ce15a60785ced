package sluice.core.plan;

import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;
import sluice.core.placement.Supply;
import sluice.model.config.NodeConfig;

/** Which nodes have about how much free at this moment, as sets of bits: 64 nodes are passed over in one step. */
final class FreeIndex {
    private final Levels cpus;
    private final Levels memory;
    private final Levels gpus;
    private final long[] vacant;
    private final long[] inService;
    private final long[] awake;
    private long allCpus;
    private long allMemoryMiB;
    private int sleepers;

    FreeIndex(NodeTable table) {
        cpus = new Levels(table);
        memory = new Levels(table);
        gpus = new Levels(table);
        vacant = new long[table.blocks()];
        inService = new long[table.blocks()];
        awake = new long[table.blocks()];
        for (NodeConfig node : table.config().nodes()) {
            allCpus += node.usableCpus();
            allMemoryMiB += node.usableMemoryMiB();
        }
    }

    void update(int position, Timeline timeline, boolean takesJobs, boolean isAwake) {
        cpus.update(position, takesJobs ? timeline.freeNow(Room.CPUS) : 0);
        memory.update(position, takesJobs ? timeline.freeNow(Room.MEMORY) : 0);
        gpus.update(position, timeline.freeNow(Room.GPUS));
        set(vacant, position, timeline.freeNow(Room.VACANCY) > 0);
        if (isInService(position) && !isAwake(position)) sleepers--;
        if (takesJobs && !isAwake) sleepers++;
        set(inService, position, takesJobs);
        set(awake, position, isAwake);
    }

    /** On all the nodes that are in service. */
    long freeCpus() {
        return cpus.sum;
    }

    boolean isShorterOfMemory() {
        return (double) memory.sum * allCpus < (double) cpus.sum * allMemoryMiB;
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

    /** It keeps every node that meets the need, and none that has less than half of it. */
    Supply.Sieve sieve(Need need) {
        long[] withCpus = cpus.withAbout(need.cpus());
        long[] withMemory = need.memoryMiB() > 0 ? memory.withAbout(need.memoryMiB()) : inService;
        long[] withGpus = need.gpus() > 0 ? gpus.withAbout(need.gpus()) : inService;
        long[] empty = need.vacancy() ? vacant : inService;
        return (block, among) -> among & withCpus[block] & withMemory[block] & withGpus[block] & empty[block];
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
        private final long[] amountOf;
        private long sum;

        Levels(NodeTable table) {
            atLeast = new long[Long.SIZE][table.blocks()];
            amountOf = new long[table.size()];
        }

        void update(int position, long amount) {
            int level = level(amount);
            int old = level(amountOf[position]);
            for (int i = old; i < level; i++) set(atLeast[i + 1], position, true);
            for (int i = old; i > level; i--) set(atLeast[i], position, false);
            sum += Math.max(0, amount) - amountOf[position];
            amountOf[position] = Math.max(0, amount);
        }

        long[] withAbout(long amount) {
            return atLeast[level(amount)];
        }

        private static int level(long amount) {
            return amount <= 0 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(amount);
        }
    }
}
