package sluice.messaging.transport;

import sluice.messaging.Provider;

/**
 * What matches and carries an endpoint's messages. It is cut at the level of libfabric's tagged interface: the endpoint checks
 * arguments, bounds and counts operations and queues completions, and everything else is here.
 *
 * <p>Calls come under the endpoint's lock, from any thread, and none follows {@link #close}. None may wait for a peer, or allocate
 * on the steady path. An operation is never refused: one that cannot start yet is queued, in order. Each gets exactly one {@link
 * Operation#complete}, during this call or a later one, and neither it nor its buffer is touched after that.
 */
public interface Transport {
    /** The most sends, and the most receives, that an endpoint has at once. */
    int MAX_OPERATIONS = 16_384;

    Routes routes();

    /**
     * Learns the next peer's number, and returns what will carry its messages. No endpoint is inserted twice.
     *
     * @throws IllegalArgumentException if nothing can
     */
    Provider insert(int peer, Routes routes);

    /** Fails what names the peer, now and from now on, with PEER_LOST, and has the peer do likewise. */
    void disconnect(int peer);

    /** The buffer may be on the heap, and its arena may be closed at any time. */
    void send(Operation send);

    /** Calls {@link Operation#matched} before it completes with a message. */
    void receive(Operation receive);

    /**
     * Looks for the message that a receive would get, and if there is one, calls {@link Operation#matched} and returns true. If
     * there is none and the source is lost, calls {@link Operation#settle} and returns true. It never completes the operation.
     *
     * @param claim whether to reserve the message, in which case the same operation comes back to be received or discarded
     */
    boolean peek(Operation probe, boolean claim);

    void receiveClaimed(Operation claim);

    /** Does not complete the operation, which is used again at once. */
    void discard(Operation claim);

    /** Sees that it completes within bounded time, given progress here but none at the peer. Called at most once for each. */
    void cancel(Operation operation);

    /** Does what can be done without waiting, and notices lost peers. True if anything moved. */
    boolean progress();

    /** Lets go of every buffer, and delivers the sends that have succeeded if that takes no more than seconds. */
    void close();
}
