package sluice.node;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import sluice.node.protocol.Link;

/**
 * The orders on their way to one supervisor. Posting never blocks: they wait here until there is a link, and a thread of
 * their own writes them, since a supervisor may be stuck on a user's file system.
 */
final class Outbox {
    /** Beyond this, signals and notes are dropped. */
    private static final int MAX_WAITING = 1024;

    private final Deque<ByteBuffer> waiting = new ArrayDeque<>();
    private @Nullable Link link;
    private boolean writing;

    /** Returns false if there was no room. */
    synchronized boolean offer(ByteBuffer order) {
        if (waiting.size() >= MAX_WAITING) return false;
        post(order);
        return true;
    }

    /** For an order that must not be lost. */
    synchronized void post(ByteBuffer order) {
        if (waiting.size() < MAX_WAITING || !order.equals(waiting.peekLast())) waiting.add(order);
        startWriting();
    }

    synchronized void sendOver(@Nullable Link newLink) {
        link = newLink;
        startWriting();
    }

    private void startWriting() {
        if (writing || link == null || waiting.isEmpty()) return;
        writing = true;
        Thread.startVirtualThread(() -> {
            while (writeNext()) {}
        });
    }

    private boolean writeNext() {
        Link target;
        ByteBuffer order;
        synchronized (this) {
            target = link;
            order = waiting.peek();
            if (target == null || order == null) {
                writing = false;
                return false;
            }
        }
        boolean sent = target.send(order);
        synchronized (this) {
            if (sent) waiting.remove();
            else if (target.equals(link)) link = null;
        }
        return true;
    }
}
