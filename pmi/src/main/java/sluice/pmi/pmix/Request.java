package sluice.pmi.pmix;

import java.util.List;

/** What libpmix asks of its host, copied out of its memory. */
@SuppressWarnings("ArrayRecordComponent") // Data is only carried: never compared, and never changed.
sealed interface Request {
    record Proc(String namespace, int rank) {}

    record Joined(int rank) implements Request {}

    record Finalizing(int rank, Reply reply) implements Request {}

    record Abort(int rank, int code, String text) implements Request {}

    /** Open MPI 5 sends its error messages this way. */
    record Log(List<String> texts, Reply reply) implements Request {}

    /** All of its ranks here are in a fence that has others too. */
    record Fence(List<Proc> members, byte[] data, Reply reply) implements Request {}

    /** A rank here wants what a process elsewhere has committed. */
    record Get(Proc owner, Reply reply) implements Request {}

    /** Not a request, but the outcome of {@link Server#collect}. */
    record Collected(long token, int status, byte[] data) implements Request {}

    /** A callback of the library's, to be called at most once. */
    record Reply(long function, long argument) {
        void succeed() {
            Native.call(function, Library.SUCCESS, argument);
        }

        void deliver(int status, byte[] data) {
            long copy = Native.allocated(data);
            Native.call(function, status, copy, data.length, argument, Library.FREE, copy);
        }
    }
}
