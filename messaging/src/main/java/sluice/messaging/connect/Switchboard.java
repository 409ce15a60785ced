package sluice.messaging.connect;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.crypto.Mac;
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
    private final Dials dials;
    private final Callers callers;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("sluice-messaging").unstarted(this::run);
    private volatile boolean closing;

    private Switchboard(long self, Secret secret, Epoll epoll, int bell) {
        this.epoll = epoll;
        this.bell = bell;
        Mac mac = Handshake.keyedWith(secret);
        dials = new Dials(self, mac, epoll, arrivals::add);
        callers = new Callers(self, mac, epoll, dials);
    }

    /** The listeners stay the caller's, to close after this. */
    public static Switchboard start(long self, Secret secret, List<Medium> media) throws SystemError {
        var epoll = new Epoll();
        int bell = -1;
        try {
            bell = (int) Libc.EVENTFD.call(0, Socket.CLOSE_ON_EXEC);
            epoll.add(bell, Epoll.READABLE);
            var switchboard = new Switchboard(self, secret, epoll, bell);
            for (Medium medium : media) switchboard.callers.listen(medium);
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
        requests.add(() -> dials.add(peer, medium));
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
        dials.hangUpAll();
        callers.hangUpAll();
        for (Arrival arrival : arrivals) {
            if (arrival instanceof Arrival.Connected connected) connected.pipe().close();
        }
        Libc.CLOSE.quick(bell, 0);
        epoll.close();
    }

    private void run() {
        MemorySegment rings = Arena.ofAuto().allocate(JAVA_LONG);
        while (!closing) {
            int ready = epoll.await(dials.hasRetries() || callers.areWaiting() ? Dials.RETRY_MILLIS : -1);
            for (int i = 0; i < ready; i++) {
                int fd = epoll.ready(i);
                if (fd == bell) Libc.EVENTFD_READ.quick(bell, rings.address(), 0, 0, 0, rings);
                dials.attend(fd);
                callers.attend(fd);
            }
            // Only now are sockets opened, so that no event above was meant for an earlier holder of its number.
            for (Runnable request; (request = requests.poll()) != null; ) request.run();
            callers.acceptWaiting();
            dials.startDue();
        }
    }
}
