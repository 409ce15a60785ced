package sluice.api.mpi;

import sluice.model.array.IndexSet;

/**
 * Names one fence on every node. Each node that has one of its ranks takes part.
 *
 * @param sequence how many fences of this protocol and these ranks came before
 */
public record Fence(Protocol protocol, IndexSet ranks, int sequence) {
    /** Of all contributions together. A larger fence fails its step. */
    public static final int MAX_BYTES = 256 << 20;

    public Fence after(int fences) {
        return new Fence(protocol, ranks, sequence + fences);
    }
}
