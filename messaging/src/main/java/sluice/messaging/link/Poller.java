package sluice.messaging.link;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import sluice.messaging.libc.Epoll;
import sluice.messaging.libc.SystemError;
import sluice.messaging.transport.Operation;

/** Keeps the links that have pipes moving. Rings are looked at, a few sockets are simply read, and many are left to epoll. */
final class Poller {
    private static final int MAX_SOCKETS_READ_BLINDLY = 2;
    private static final int BUSY_ROUNDS_PER_CHECK = 16;
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long DRAIN_PAUSE_NANOS = 200_000;

    private final Epoll epoll;

    /** Replaced, never changed, since a link may leave during a round. */
    private Link[] links = {};

    private @Nullable Link[] byDescriptor = new Link[0];
    private int sockets;
    private int busyRounds;
    private long checkedNanos = System.nanoTime();

    Poller() throws SystemError {
        epoll = new Epoll();
    }

    void add(Link link) {
        links = Arrays.copyOf(links, links.length + 1);
        links[links.length - 1] = link;
        int descriptor = link.pipe().descriptor();
        if (descriptor < 0) return;
        if (descriptor >= byDescriptor.length) byDescriptor = Arrays.copyOf(byDescriptor, 2 * descriptor + 1);
        byDescriptor[descriptor] = link;
        sockets++;
        try {
            epoll.add(descriptor, Epoll.READABLE);
        } catch (SystemError failure) {
            link.lose("cannot watch its connection: " + failure.getMessage());
        }
    }

    void remove(Link link) {
        links = Arrays.stream(links).filter(other -> !other.equals(link)).toArray(Link[]::new);
        int descriptor = link.pipe().descriptor();
        if (descriptor < 0) return;
        epoll.remove(descriptor);
        byDescriptor[descriptor] = null;
        sockets--;
    }

    boolean poll() {
        boolean blindly = sockets <= MAX_SOCKETS_READ_BLINDLY;
        boolean moved = !blindly && readReadySockets();
        for (Link link : links) {
            if (blindly || link.pipe().descriptor() < 0) moved |= link.read();
            moved |= link.push();
        }
        // Even the clock is too dear to read between a message and its reply.
        if (!moved || ++busyRounds % BUSY_ROUNDS_PER_CHECK == 0) lookForTheDead();
        return moved;
    }

    /** False if no link is filling the receive. */
    boolean cancelFilling(Operation receive) {
        for (Link link : links) {
            if (!link.inbox.intake.cancel(receive)) continue;
            link.push();
            return true;
        }
        return false;
    }

    void close() {
        drain(List.of(links));
        for (Link link : links) link.pipe().close();
        links = new Link[0];
        epoll.close();
    }

    /** Waits a little for the network to deliver the sends that have succeeded. */
    static void drain(List<Link> links) {
        long since = System.nanoTime();
        var undrained = new ArrayList<>(links);
        while (true) {
            undrained.removeIf(link -> link.pipe().drain());
            if (undrained.isEmpty() || System.nanoTime() - since > DRAIN_NANOS) return;
            LockSupport.parkNanos(DRAIN_PAUSE_NANOS);
        }
    }

    private void lookForTheDead() {
        long now = System.nanoTime();
        if (now - checkedNanos < CHECK_NANOS) return;
        checkedNanos = now;
        for (Link link : links) link.checkAlive();
    }

    private boolean readReadySockets() {
        boolean moved = false;
        for (int i = 0, ready = epoll.await(0); i < ready; i++) {
            Link link = byDescriptor[epoll.ready(i)];
            if (link != null) moved |= link.read();
        }
        return moved;
    }
}
