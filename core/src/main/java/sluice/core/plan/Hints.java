package sluice.core.plan;

import java.util.HashMap;
import java.util.Map;
import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;

/**
 * What earlier searches learnt about the nodes. Needs and lengths are rounded down, so that jobs share {@link Bounds} even
 * if each has a shape of its own. Each question costs a look at every node, so they begin coarse, and one is split into
 * finer ones only when it has misled searches for more than that. Hints make searches faster, and never change what they find.
 */
final class Hints {
    /** Bounds take 8 bytes a node. There are at most so many of coarse questions, and as many again of finer ones. */
    private static final int MAX_NODE_BOUNDS = 3_000_000;

    private static final int MAX_QUESTIONS = 2_048;
    private static final int FINEST = 3;
    private static final long LITTLE_MEMORY_MIB = 512;

    private final int nodes;
    private final int mostQuestions;
    private final FreeIndex free;
    private final Map<Question, Bounds> coarse = new HashMap<>();
    private final Map<Question, Bounds> fine = new HashMap<>();
    private final long[] nodeGained;
    private final long[] blockGained;
    private long gains;

    private record Question(NodeGroup group, Need need, long length, int fineness) {}

    Hints(NodeTable table, FreeIndex free) {
        this.free = free;
        nodes = table.size();
        mostQuestions = Math.clamp(MAX_NODE_BOUNDS / Math.max(1, nodes), 1, MAX_QUESTIONS);
        nodeGained = new long[table.size()];
        blockGained = new long[table.blocks()];
    }

    /** The node may have more room, at some time, than it had. */
    void gained(int position) {
        nodeGained[position] = ++gains;
        blockGained[position / NodeGroup.BLOCK] = gains;
    }

    /** Fine questions pay only within one deep plan. */
    void beginAnew() {
        fine.clear();
        coarse.values().forEach(bounds -> bounds.misled = 0);
    }

    /** Bounds on when a node first has about this need free for about so long. */
    Bounds starts(NodeGroup group, Need need, long length) {
        Bounds bounds = coarse(new Question(group, coarse(need), powerOfEight(length), 0));
        long tolerated = 2L * Math.max(NodeGroup.BLOCK, group.size());
        for (int fineness = 1; fineness <= FINEST && bounds.misled > tolerated; fineness++) {
            var question = new Question(group, finer(need, fineness), finer(length, fineness - 1), fineness);
            Bounds finer = fine.get(question);
            if (finer == null && fine.size() >= mostQuestions) break;
            if (finer == null) {
                finer = new Bounds(bounds, Room.quantities(question.need()), question.length());
                fine.put(question, finer);
            }
            bounds = upToDate(finer);
        }
        return bounds;
    }

    /** Bounds on the negative of the moment until which a node keeps about this need free. */
    Bounds ends(NodeGroup group, Need need) {
        return coarse(new Question(group, coarse(need), 0, 0));
    }

    /** Of CPUs and memory, only the one that the cluster is shorter of is kept. */
    private Need coarse(Need need) {
        long gpus = Long.highestOneBit(need.gpus());
        if (need.vacancy()) return new Need(1, 0, Math.min(gpus, 1), true);
        return need.memoryMiB() > 0 && free.isShorterOfMemory()
                ? new Need(1, Long.highestOneBit(need.memoryMiB()), gpus, false)
                : new Need(Long.highestOneBit(need.cpus()), someMemory(need), gpus, false);
    }

    /** It asks for no less than any coarser question, whose bounds it therefore inherits. */
    private Need finer(Need need, int fineness) {
        if (need.vacancy()) return coarse(need);
        boolean byMemory = need.memoryMiB() > 0 && free.isShorterOfMemory();
        long cpus = leadingBits(need.cpus(), byMemory ? fineness - 2 : fineness + 1);
        long memoryMiB = leadingBits(need.memoryMiB(), byMemory ? fineness + 1 : fineness - 1);
        return new Need(Math.max(1, cpus), Math.max(memoryMiB, someMemory(need)), need.gpus(), false);
    }

    /** Enough to pass over the many nodes that have CPUs left and next to no memory. */
    private static long someMemory(Need need) {
        return need.memoryMiB() >= LITTLE_MEMORY_MIB ? LITTLE_MEMORY_MIB : 0;
    }

    private static long finer(long length, int bits) {
        return leadingBits(length, Math.max(1, bits));
    }

    private static long leadingBits(long value, int bits) {
        return bits <= 0 ? 0 : value & -Math.max(1, Long.highestOneBit(value) >> (bits - 1));
    }

    private static long powerOfEight(long value) {
        return 1L << (Long.numberOfTrailingZeros(Long.highestOneBit(value)) / 3 * 3);
    }

    private Bounds coarse(Question question) {
        Bounds bounds = coarse.get(question);
        if (bounds != null) return upToDate(bounds);
        if (coarse.size() >= mostQuestions) coarse.clear();
        bounds = new Bounds(nodes, Room.quantities(question.need()), question.length());
        bounds.gainsSeen = gains;
        coarse.put(question, bounds);
        return bounds;
    }

    private Bounds upToDate(Bounds bounds) {
        for (int block = 0; bounds.gainsSeen < gains && block < blockGained.length; block++) {
            if (blockGained[block] <= bounds.gainsSeen) continue;
            int end = Math.min(nodes, (block + 1) * NodeGroup.BLOCK);
            for (int position = block * NodeGroup.BLOCK; position < end; position++)
                if (nodeGained[position] > bounds.gainsSeen) bounds.forget(position);
        }
        bounds.gainsSeen = gains;
        return bounds;
    }
}
