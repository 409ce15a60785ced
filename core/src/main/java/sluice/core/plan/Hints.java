package sluice.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;

/**
 * What earlier searches learnt about the nodes. Needs and lengths are rounded down, so that jobs share {@link Bounds} even
 * if each has a shape of its own. Hints make searches faster, and never change what they find.
 */
final class Hints {
    /** Of 8 bytes a node each. The least recently used is dropped. */
    private static final int MAX_BOUNDS = 256;

    private final int nodes;
    private final FreeIndex free;
    private final Map<Question, Bounds> known = new LinkedHashMap<>(16, 0.75f, true);
    private final long[] nodeGained;
    private final long[] blockGained;
    private long gains;

    private record Question(NodeGroup group, Need need, long length) {}

    Hints(NodeTable table, FreeIndex free) {
        this.free = free;
        nodes = table.size();
        nodeGained = new long[table.size()];
        blockGained = new long[table.blocks()];
    }

    /** The node may have more room, at some time, than it had. */
    void gained(int position) {
        nodeGained[position] = ++gains;
        blockGained[position / NodeGroup.BLOCK] = gains;
    }

    /** Down to a power of eight. */
    static long rounded(long length) {
        return 1L << (Long.numberOfTrailingZeros(Long.highestOneBit(length)) / 3 * 3);
    }

    /** Bounds on when a node first has about this need free for the {@link #rounded} length. */
    Bounds starts(NodeGroup group, Need need, long length) {
        return bounds(new Question(group, rounded(need), rounded(length)));
    }

    /** Bounds on the negative of the moment until which a node keeps about this need free. */
    Bounds ends(NodeGroup group, Need need) {
        return bounds(new Question(group, rounded(need), 0));
    }

    /** Only the quantity that the cluster is shorter of is kept: each further question costs a look at every node. */
    private Need rounded(Need need) {
        long gpus = Long.highestOneBit(need.gpus());
        if (need.vacancy()) return new Need(1, 0, Math.min(gpus, 1), true);
        return need.memoryMiB() > 0 && free.isShorterOfMemory()
                ? new Need(1, Long.highestOneBit(need.memoryMiB()), gpus, false)
                : new Need(Long.highestOneBit(need.cpus()), 0, gpus, false);
    }

    private Bounds bounds(Question question) {
        Bounds bounds = known.get(question);
        if (bounds == null) {
            if (known.size() == MAX_BOUNDS)
                known.remove(known.keySet().iterator().next());
            bounds = new Bounds(nodes, Room.quantities(question.need()));
            known.put(question, bounds);
        } else if (bounds.gainsSeen < gains) {
            forgetGainers(bounds);
        }
        bounds.gainsSeen = gains;
        return bounds;
    }

    private void forgetGainers(Bounds bounds) {
        for (int block = 0; block < blockGained.length; block++) {
            if (blockGained[block] <= bounds.gainsSeen) continue;
            int end = Math.min(nodes, (block + 1) * NodeGroup.BLOCK);
            for (int position = block * NodeGroup.BLOCK; position < end; position++)
                if (nodeGained[position] > bounds.gainsSeen) bounds.forget(position);
        }
    }
}
