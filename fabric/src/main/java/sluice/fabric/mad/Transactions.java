package sluice.fabric.mad;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The transaction manager: it numbers requests, matches answers to them, and repeats those that go unanswered. It has no thread, clock
 * or lock, and completes no future: the caller does that, once it holds no lock either.
 *
 * <p>The kernel keeps the upper half of a transaction id for itself, and refuses an id that is still in flight. So the lower half is
 * the request's number followed by that of the attempt, and a late answer to any attempt counts.
 */
final class Transactions {
    static final int MAX_ATTEMPTS = 255;

    private static final int ATTEMPT_BITS = 8;
    private static final int NUMBER_MASK = 0xFF_FFFF;

    private final Complaints complaints = new Complaints(Transactions.class);
    private final Pacing pacing;
    private final long timeoutNanos;
    private final SendQueue queue;
    private final Window window;
    private final Map<Integer, Transaction> inFlight = new HashMap<>();
    private final List<Transaction> failed = new ArrayList<>();
    private int lastNumber;

    Transactions(Pacing pacing, SendQueue queue, Window window) {
        this.window = window;
        this.pacing = pacing;
        this.timeoutNanos = pacing.timeout().toNanos();
        this.queue = queue;
    }

    /** The next attempt that the window allows. */
    @Nullable
    Packet nextAttempt(long nowNanos) {
        Transaction next = queue.nextRequest();
        if (next == null) return null;
        if (next.attempts == 0) {
            lastNumber = (lastNumber + 1) & NUMBER_MASK;
            next.number = lastNumber;
            inFlight.put(next.number, next);
        }
        next.attempts++;
        next.awaited = true;
        window.enter();
        next.sentNanos = nowNanos;
        long id = ((long) next.number << ATTEMPT_BITS) | next.attempts;
        return new Packet(next.request.address(), next.request.mad().withTransactionId(id));
    }

    /** The request that a response ends, if any. */
    @Nullable
    Transaction answered(Mad response) {
        Transaction transaction = ownerOf(response);
        if (transaction == null) return null; // A second answer, to a request that was repeated too soon.
        if (!transaction.isAnsweredBy(response)) {
            complaints.warn("Ignored a malformed answer (" + response + ").");
            if (isLatestAttempt(transaction, response)) repeatOrFail(transaction);
            return null;
        }
        // An agent that is busy is given the rest of the timeout before it is asked again.
        if ((response.status() & Mad.STATUS_BUSY) != 0) return null;
        inFlight.remove(transaction.number);
        if (transaction.awaited) window.leave();
        else queue.withdrawRepeat(transaction);
        window.answered();
        queue.ended(transaction);
        return transaction;
    }

    /** The transport has given up on something that we sent, or on its answer. That may also be a reply of ours to a stranger. */
    void returned(Mad sent, long nowNanos) {
        Transaction transaction = ownerOf(sent);
        if (transaction == null || !isLatestAttempt(transaction, sent) || !transaction.isAbout(sent)) return;
        if (nowNanos - transaction.sentNanos >= timeoutNanos * 9 / 10) countTimeout(transaction);
        repeatOrFail(transaction);
    }

    void expire(long nowNanos) {
        for (Transaction transaction : List.copyOf(inFlight.values())) {
            if (transaction.awaited && nowNanos - transaction.sentNanos >= timeoutNanos) {
                countTimeout(transaction);
                repeatOrFail(transaction);
            }
        }
    }

    /** The requests that have used up their attempts since the last call. */
    List<Transaction> takeFailed() {
        if (failed.isEmpty()) return List.of();
        List<Transaction> taken = List.copyOf(failed);
        failed.clear();
        return taken;
    }

    /** Forgets every request, sent or not, and gives them back. */
    List<Transaction> drain() {
        var all = new ArrayList<>(inFlight.values());
        all.addAll(takeFailed());
        all.addAll(queue.drain());
        inFlight.clear();
        return all;
    }

    private @Nullable Transaction ownerOf(Mad mad) {
        return inFlight.get((int) (mad.transactionId() >> ATTEMPT_BITS) & NUMBER_MASK);
    }

    private static boolean isLatestAttempt(Transaction transaction, Mad mad) {
        return transaction.awaited && (mad.transactionId() & MAX_ATTEMPTS) == transaction.attempts;
    }

    /** Further timeouts of one request suggest a dead node, not a crowded one. */
    private void countTimeout(Transaction transaction) {
        if (++transaction.timeouts == 1) window.timedOut();
    }

    private void repeatOrFail(Transaction transaction) {
        transaction.awaited = false;
        window.leave();
        if (transaction.timeouts < pacing.maxTimeouts() && transaction.attempts < pacing.maxAttempts()) {
            queue.repeat(transaction);
        } else {
            inFlight.remove(transaction.number);
            failed.add(transaction);
            // To wait as long for each block of a dead switch's table would take minutes.
            if (transaction.timeouts >= pacing.maxTimeouts()) failed.addAll(queue.withdrawLike(transaction));
            queue.ended(transaction);
        }
    }
}
