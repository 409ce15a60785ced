package sluice.pmi.pmix;

import java.util.List;

/**
 * What passes between a host and its agent. A host has one connection at a time, and starts each with all that still holds,
 * followed by {@link UpToDate}. So an agent needs to remember nothing.
 */
@SuppressWarnings("ArrayRecordComponent") // Data is only carried: never compared, and never changed.
public sealed interface Message {
    /**
     * Names a fence that spans nodes.
     *
     * @param ranks in order; empty for all of them
     * @param sequence how many fences of these ranks came before
     */
    record FenceId(List<Integer> ranks, int sequence) {}

    /** To an idle host. It serves the step for as long as somebody holds a lock on the file {@code claim}. */
    record Serve(World world, String claim) implements Message {}

    /** From the host: libpmix awaits the step's ranks on this loopback port. */
    record Serving(int port) implements Message {}

    /** From the host: how often a rank has begun and ended its use of PMIx. */
    record Progress(int rank, int joins, int finalizations) implements Message {
        public boolean joined() {
            return joins > finalizations;
        }
    }

    /** To the host: that was heard. A rank's finalization waits for this, so that its exit is not taken for a death. */
    record Noted(int rank) implements Message {}

    /** From the host: all of a fence's ranks here are in it, or were. */
    record Entered(FenceId fence, byte[] data, boolean waiting) implements Message {}

    /** To the host: the data of all the fence's nodes. It may come twice. */
    record Released(FenceId fence, byte[] data) implements Message {}

    /** From the host on the node of {@code asker} to that of {@code rank}: what has this rank committed? */
    record Fetch(int asker, int id, int rank) implements Message {}

    /** The answer to a {@link Fetch}, with a status of PMIx. */
    record Fetched(int asker, int id, int status, byte[] data) implements Message {
        /** For a rank whose node is done with the step. */
        public static Fetched nothing(int asker, int id) {
            return new Fetched(asker, id, Library.NOT_FOUND, new byte[0]);
        }
    }

    /** From the host. The rank then waits to be killed. */
    record Aborted(int rank, int code, String text) implements Message {}

    /** From the host: a rank has this for the step's standard error. It is said only once. */
    record Logged(String text) implements Message {}

    record UpToDate() implements Message {}

    /** The host sends this back once libpmix's own thread has shown that it is alive. */
    record Ping() implements Message {}

    /** From the host: the step is over, and nothing of it is left. Unless it is {@code reusable}, the host exits. */
    record Retired(boolean reusable) implements Message {}
}
