package sluice.fabric.mad;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What waits to be sent, in order: replies, which need no place in the window because nothing answers them; then, while the window has
 * room, repeats and new requests. A request joins them when its node has room for it. Not thread-safe.
 */
final class SendQueue {
    static final int MAX_REQUESTS = 65_536;
    static final int MAX_REPLIES = 4_096;

    private final Deque<Packet> replies = new ArrayDeque<>();
    private final Deque<Transaction> repeats = new ArrayDeque<>();
    private final Deque<Transaction> requests = new ArrayDeque<>();
    private final Backlogs backlogs = new Backlogs();
    private final Window window;

    SendQueue(Window window) {
        this.window = window;
    }

    boolean offerReply(Packet reply) {
        return replies.size() < MAX_REPLIES && replies.add(reply);
    }

    boolean offerRequest(Transaction transaction) {
        if (requests.size() + backlogs.size() >= MAX_REQUESTS) return false;
        if (backlogs.admit(transaction)) requests.add(transaction);
        return true;
    }

    /** For every request that {@link #nextRequest} gave, once it is answered or has failed. */
    void ended(Transaction transaction) {
        Transaction next = backlogs.replace(transaction);
        if (next != null) requests.add(next);
    }

    /** Takes out the unsent requests that would ask the same node for the same attribute. */
    List<Transaction> withdrawLike(Transaction transaction) {
        return backlogs.takeLike(transaction);
    }

    void repeat(Transaction transaction) {
        repeats.add(transaction);
    }

    /** For one whose earlier attempt was answered after all. */
    void withdrawRepeat(Transaction transaction) {
        repeats.remove(transaction);
    }

    boolean hasSomethingToSend() {
        return !replies.isEmpty() || (window.hasRoom() && !(repeats.isEmpty() && requests.isEmpty()));
    }

    @Nullable
    Packet nextReply() {
        return replies.poll();
    }

    @Nullable
    Transaction nextRequest() {
        if (!window.hasRoom()) return null;
        while (!requests.isEmpty() && requests.element().answer.isCancelled()) ended(requests.remove());
        return repeats.isEmpty() ? requests.poll() : repeats.poll();
    }

    /** Empties the queue, and gives back the requests that were never sent. */
    List<Transaction> drain() {
        var unsent = new ArrayList<>(requests);
        unsent.addAll(backlogs.drain());
        requests.clear();
        repeats.clear();
        replies.clear();
        return unsent;
    }
}
