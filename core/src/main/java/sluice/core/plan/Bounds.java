package sluice.core.plan;

import java.util.Arrays;
import sluice.core.placement.NodeGroup;

/**
 * For each node, a number that the true answer to one question cannot be below, and the least of each block. Searches
 * raise the bounds of the nodes that disappoint them, so that the next search with a like question passes them over.
 * Taking room keeps every bound true; {@link Hints} forgets those of a node that gains some.
 */
final class Bounds {
    static final long UNKNOWN = Long.MIN_VALUE;

    private final long[] ofNode;
    private final long[] ofBlock;
    /** The question: how much a node must have free. */
    final long[] need;

    long gainsSeen;

    Bounds(int nodes, long[] need) {
        this.need = need;
        ofNode = new long[nodes];
        ofBlock = new long[Math.ceilDiv(nodes, NodeGroup.BLOCK)];
        Arrays.fill(ofNode, UNKNOWN);
        Arrays.fill(ofBlock, UNKNOWN);
    }

    long ofNode(int position) {
        return ofNode[position];
    }

    long ofBlock(int block) {
        return ofBlock[block];
    }

    void raise(int position, long bound) {
        ofNode[position] = Math.max(ofNode[position], bound);
    }

    void forget(int position) {
        ofNode[position] = UNKNOWN;
        ofBlock[position / NodeGroup.BLOCK] = UNKNOWN;
    }

    /** Those of the block's nodes whose bound is at most this. */
    long atMost(int block, long among, long limit) {
        if (ofBlock[block] > limit) return 0;
        long nodes = 0;
        for (long rest = among; rest != 0; rest &= rest - 1)
            if (ofNode[block * NodeGroup.BLOCK + Long.numberOfTrailingZeros(rest)] <= limit) nodes |= rest & -rest;
        return nodes;
    }

    /** To no more than the least bound of the block's nodes that the question is about. */
    void raiseBlock(int block, long bound) {
        ofBlock[block] = bound;
    }
}
