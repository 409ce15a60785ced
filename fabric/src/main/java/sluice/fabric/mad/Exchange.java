package sluice.fabric.mad;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The traffic of one channel, which its threads share. One lock guards the queue and the transactions; nothing is sent and no future is
 * completed while it is held, so a transport that hangs cannot keep {@link #stop} from returning.
 */
final class Exchange {
    private final Transport transport;
    private final Pacing pacing;
    private final SendQueue queue;
    private final Transactions transactions;
    private final Object lock = new Object();
    private final ReentrantLock sending = new ReentrantLock();
    private volatile @Nullable RuntimeException stopReason;

    Exchange(Transport transport, Pacing pacing) {
        this.transport = transport;
        this.pacing = pacing;
        var window = new Window(pacing.window());
        queue = new SendQueue(window);
        transactions = new Transactions(pacing, queue, window);
    }

    CompletableFuture<Mad> request(Packet request) {
        var transaction = new Transaction(request);
        synchronized (lock) {
            if (stopReason != null) return CompletableFuture.failedFuture(stopReason);
            if (!queue.offerRequest(transaction)) {
                return CompletableFuture.failedFuture(new Unanswered("the send queue is full"));
            }
            if (queue.hasSomethingToSend()) lock.notifyAll();
        }
        return transaction.answer;
    }

    boolean reply(Packet reply) {
        synchronized (lock) {
            lock.notifyAll();
            return stopReason == null && queue.offerReply(reply);
        }
    }

    void answered(Mad response) {
        Transaction transaction;
        synchronized (lock) {
            transaction = transactions.answered(response);
        }
        if (transaction != null) transaction.answer.complete(response);
    }

    void returned(Mad sent) {
        synchronized (lock) {
            transactions.returned(sent, System.nanoTime());
        }
    }

    /** Waits until there is something to send, but no longer than timeouts may go unnoticed. */
    @SuppressWarnings("WaitNotInLoop") // Waking early does no harm.
    void awaitWork() throws InterruptedException {
        synchronized (lock) {
            if (!queue.hasSomethingToSend())
                lock.wait(Math.max(1, pacing.timeout().toMillis() / 4));
            transactions.expire(System.nanoTime());
        }
    }

    /** Sends all that the window allows, and fails the requests that have used up their attempts. */
    void flush() {
        List<Transaction> failed;
        sending.lock();
        try {
            while (true) {
                Packet reply;
                Packet next;
                synchronized (lock) {
                    reply = queue.nextReply();
                    next = reply != null ? reply : transactions.nextAttempt(System.nanoTime());
                    if (next == null) {
                        failed = transactions.takeFailed();
                        break;
                    }
                }
                transport.send(next, reply != null ? Duration.ZERO : pacing.timeout());
            }
        } finally {
            sending.unlock();
        }
        for (Transaction transaction : failed) {
            transaction.answer.completeExceptionally(new Unanswered("the node does not answer"));
        }
    }

    /** Fails every request, now and from now on, with the first reason given. */
    void stop(RuntimeException reason) {
        List<Transaction> abandoned;
        synchronized (lock) {
            if (stopReason != null) return;
            stopReason = reason;
            abandoned = transactions.drain();
        }
        for (Transaction transaction : abandoned) transaction.answer.completeExceptionally(reason);
    }

    boolean isRunning() {
        return stopReason == null;
    }
}
