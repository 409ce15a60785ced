package sluice.fabric.mad;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What waits to be sent, in order: replies, which need no place in the window because nothing answers them; then repeats, which keep
 * the place that they have; then new requests, while the window has room. Not thread-safe.
 */
final class SendQueue {
    static final int MAX_REQUESTS = 65_536;
    static final int MAX_REPLIES = 4_096;

    private final Deque<Packet> replies = new ArrayDeque<>();
    private final Deque<Transaction> repeats = new ArrayDeque<>();
    private final Deque<Transaction> requests = new ArrayDeque<>();
    private int room;

    SendQueue(int window) {
        room = window;
    }

    boolean offerReply(Packet reply) {
        return replies.size() < MAX_REPLIES && replies.add(reply);
    }

    boolean offerRequest(Transaction transaction) {
        return requests.size() < MAX_REQUESTS && requests.add(transaction);
    }

    void repeat(Transaction transaction) {
        repeats.add(transaction);
    }

    /** Frees the place of a request that has been sent, and has now ended. */
    void release(Transaction transaction) {
        repeats.remove(transaction);
        room++;
    }

    boolean hasSomethingToSend() {
        return !replies.isEmpty() || !repeats.isEmpty() || (room > 0 && !requests.isEmpty());
    }

    @Nullable
    Packet nextReply() {
        return replies.poll();
    }

    @Nullable
    Transaction nextRequest() {
        if (!repeats.isEmpty()) return repeats.poll();
        while (!requests.isEmpty() && requests.element().answer.isCancelled()) requests.remove();
        if (room == 0 || requests.isEmpty()) return null;
        room--;
        return requests.poll();
    }

    /** Empties the queue, and gives back the requests that were never sent. */
    List<Transaction> drain() {
        List<Transaction> unsent = List.copyOf(requests);
        requests.clear();
        repeats.clear();
        replies.clear();
        return unsent;
    }
}
