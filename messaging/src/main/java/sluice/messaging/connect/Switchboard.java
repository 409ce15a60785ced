package sluice.messaging.connect;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import sluice.messaging.Secret;
import sluice.messaging.libc.Epoll;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.transport.Routes;

/**
 * The thread that makes an endpoint's connections, so that a peer can connect while the program here computes. It shares nothing
 * with the endpoint but two queues, and never takes its lock. It sleeps unless a connection is being made.
 */
public final class Switchboard implements AutoCloseable {
    private final Queue<Runnable> requests = new ConcurrentLinkedQueue<>();
    private final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();
    private final Epoll epoll;
    private final int bell;
    private final Calls calls;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("sluice-messaging").unstarted(this::run);
    private volatile boolean closing;

    private Switchboard(long self, Secret secret, Epoll epoll, int bell) {
        this.epoll = epoll;
        this.bell = bell;
        calls = new Calls(self, Handshake.keyedWith(secret), epoll, arrivals::add);
    }

    /** The listeners stay the caller's, to close after this. */
    public static Switchboard start(long self, Secret secret, List<Medium> media) throws SystemError {
        var epoll = new Epoll();
        int bell = -1;
        try {
            bell = (int) Libc.EVENTFD.call(0, Socket.CLOSE_ON_EXEC);
            epoll.add(bell, Epoll.READABLE);
            var switchboard = new Switchboard(self, secret, epoll, bell);
            for (Medium medium : media) switchboard.calls.listen(medium);
            switchboard.thread.start();
            return switchboard;
        } catch (SystemError failure) {
            Libc.CLOSE.quick(bell, 0);
            epoll.close();
            throw failure;
        }
    }

    /** Sees that there will be an arrival for the peer, if there has been none. A peer that is stopped is waited for. */
    public void dial(Routes peer, Medium medium) {
        requests.add(() -> calls.dial(peer, medium));
        Libc.EVENTFD_WRITE.quick(bell, 1);
    }

    public @Nullable Arrival poll() {
        return arrivals.poll();
    }

    @Override
    public void close() {
        closing = true;
        Libc.EVENTFD_WRITE.quick(bell, 1);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        calls.hangUpAll();
        for (Arrival arrival : arrivals) {
            if (arrival instanceof Arrival.Connected connected) connected.pipe().close();
        }
        Libc.CLOSE.quick(bell, 0);
        epoll.close();
    }

    private void run() {
        MemorySegment rings = Arena.ofAuto().allocate(JAVA_LONG);
        while (!closing) {
            int ready = epoll.await(calls.hasRetries() ? Calls.RETRY_MILLIS : -1);
            for (int i = 0; i < ready; i++) {
                if (epoll.ready(i) == bell) Libc.EVENTFD_READ.quick(bell, rings.address(), 0, 0, 0, rings);
                else calls.attend(epoll.ready(i));
            }
            // Only now are sockets opened, so that no event above was meant for an earlier holder of its number.
            for (Runnable request; (request = requests.poll()) != null; ) request.run();
            calls.openSockets();
        }
    }
}
