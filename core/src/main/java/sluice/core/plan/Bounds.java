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
    /** The question: how much a node must have free, */
    final long[] need;
    /** and for how long. */
    final long length;

    private long leastOfTheRest;
    long gainsSeen;
    /** How often a node met the question and was of no use to the job. */
    long misled;

    /** For a question that asks for no less than the other's. */
    Bounds(Bounds coarser, long[] need, long length) {
        this.need = need;
        this.length = length;
        ofNode = coarser.ofNode.clone();
        ofBlock = coarser.ofBlock.clone();
        gainsSeen = coarser.gainsSeen;
    }

    Bounds(int nodes, long[] need, long length) {
        this.need = need;
        this.length = length;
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

    /** As {@link #atMost} for a whole block, and notes {@link #leastOfTheRest}. Searches spend much of their time here. */
    long divide(int block, long limit) {
        long[] all = ofNode;
        int end = Math.min(all.length, (block + 1) * NodeGroup.BLOCK);
        long nodes = 0;
        long least = Profile.NEVER;
        for (int position = block * NodeGroup.BLOCK; position < end; position++) {
            long bound = all[position];
            if (bound >= least) continue;
            if (bound <= limit) nodes |= 1L << position;
            else least = bound;
        }
        leastOfTheRest = least;
        return nodes;
    }

    long leastOfTheRest() {
        return leastOfTheRest;
    }

    /** To no more than the least bound of the block's nodes that the question is about. */
    void raiseBlock(int block, long bound) {
        ofBlock[block] = bound;
    }
}
