package sluice.web.route;

import sluice.api.Cluster;

/** A request's standing with the server, from when its token was accepted until it is answered. */
public interface Visit {
    /** Its own session; changes that are made in sessions of the same {@code requestId} are made once. */
    Cluster cluster(String requestId);

    /** Whether its token is still good, and the server is not stopping. */
    boolean lasts();

    /** Takes room for a body from its user's share. Throws a {@link Problem} if there is none. */
    void reserve(long bytes);
}
