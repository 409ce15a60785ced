package sluice.core.placement;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import sluice.model.config.NodeConfig;
import sluice.model.resource.GresRequest;

/** Some positions of a {@link NodeTable}, as bits in blocks of 64. Immutable, and compared by identity. */
public final class NodeGroup {
    public static final int BLOCK = Long.SIZE;

    private final NodeTable table;
    private final long[] blocks;
    private int size;
    private long cpus;
    private long memoryMiB;
    private long gpus;
    private long mostCpus;
    private long mostMemoryMiB;
    private long leastMemoryMiB = Long.MAX_VALUE;

    NodeGroup(NodeTable table, IntStream positions) {
        this.table = table;
        blocks = new long[table.blocks()];
        positions.forEach(this::include);
    }

    public long block(int block) {
        return blocks[block];
    }

    public int size() {
        return size;
    }

    /** Summed over its nodes, as are {@link #memoryMiB} and {@link #gpus}. */
    public long cpus() {
        return cpus;
    }

    public long memoryMiB() {
        return memoryMiB;
    }

    public long gpus() {
        return gpus;
    }

    public boolean overlaps(NodeGroup other) {
        for (int block = 0; block < blocks.length; block++) if ((blocks[block] & other.blocks[block]) != 0) return true;
        return false;
    }

    public boolean contains(int position) {
        return (blocks[position / BLOCK] & 1L << position) != 0;
    }

    NodeGroup where(IntPredicate test) {
        return new NodeGroup(
                table, IntStream.range(0, table.size()).filter(this::contains).filter(test));
    }

    long mostCpus() {
        return mostCpus;
    }

    long mostMemoryMiB() {
        return mostMemoryMiB;
    }

    long leastMemoryMiB() {
        return Math.min(leastMemoryMiB, mostMemoryMiB);
    }

    private void include(int position) {
        if (contains(position)) return;
        blocks[position / BLOCK] |= 1L << position;
        NodeConfig node = table.node(position);
        size++;
        cpus += node.usableCpus();
        memoryMiB += node.usableMemoryMiB();
        gpus += GresRequest.gpus(node.gres());
        mostCpus = Math.max(mostCpus, node.usableCpus());
        mostMemoryMiB = Math.max(mostMemoryMiB, node.usableMemoryMiB());
        leastMemoryMiB = Math.min(leastMemoryMiB, node.usableMemoryMiB());
    }
}
