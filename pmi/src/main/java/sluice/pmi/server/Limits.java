package sluice.pmi.server;

/** How big things may get. Going over any of these fails the step. */
final class Limits {
    static final int MAX_MESSAGE_BYTES = 64 * 1024;

    // The libraries size their buffers by these three, which get_maxes tells them.
    static final int MAX_NAME_BYTES = 256;
    static final int MAX_KEY_BYTES = 64;
    static final int MAX_VALUE_BYTES = 1024;

    /** Of what one node's ranks put between two fences. */
    static final int MAX_CONTRIBUTION_BYTES = 8 << 20;

    /** Of each table: the keys, a node's attributes, the published names. */
    static final int MAX_TABLE_BYTES = 64 << 20;

    /** Of all that one node's ranks ever ask, since its owner keeps that for a replay. */
    static final int MAX_REQUEST_BYTES = 128 << 20;

    /** A rank's threads may each wait for a node attribute. */
    static final int MAX_WAITS_PER_RANK = 256;

    private Limits() {}

    static void check(String what, long bytes, int limit) {
        if (bytes > limit) throw new Violation(what + " is over the limit of " + limit + " bytes");
    }
}
