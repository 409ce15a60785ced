package sluice.api;

/** The daemon is stopping. The transport drops the connection without a word, and the caller asks the next daemon. */
public final class ClusterStopping extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ClusterStopping() {
        super("the cluster is stopping", null, false, false);
    }
}
