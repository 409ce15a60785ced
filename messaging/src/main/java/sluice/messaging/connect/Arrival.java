package sluice.messaging.connect;

import sluice.messaging.pipe.Pipe;

/** What came of connecting with a peer. There is at most one for each. */
public sealed interface Arrival {
    long peer();

    /** Whoever takes this owns the pipe. */
    record Connected(long peer, Pipe pipe) implements Arrival {}

    record Failed(long peer, String reason) implements Arrival {}
}
