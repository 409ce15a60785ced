package sluice.messaging.connect;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import sluice.messaging.libc.Epoll;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;

/** Those who have called an endpoint, until they have proved themselves. The switchboard's thread owns it. */
final class Callers {
    /** Beyond this they wait in the kernel, and the slowest are dropped. */
    private static final int MAX_UNPROVEN = 128;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Caller(Handshake handshake, Medium medium, long sinceNanos) {}

    private final long self;
    private final Mac mac;
    private final Epoll epoll;
    private final Dials dials;
    private final Map<Integer, Medium> listeners = new HashMap<>();
    private final Set<Medium> ringing = new HashSet<>();
    private final LinkedHashMap<Integer, Caller> unproven = new LinkedHashMap<>();

    Callers(long self, Mac mac, Epoll epoll, Dials dials) {
        this.self = self;
        this.mac = mac;
        this.epoll = epoll;
        this.dials = dials;
    }

    void listen(Medium medium) throws SystemError {
        listeners.put(medium.listener().fd(), medium);
        epoll.add(medium.listener().fd(), Epoll.READABLE | Epoll.ON_CHANGE);
    }

    /** Whether some wait to be accepted, for room here or for a descriptor. */
    boolean areWaiting() {
        return !ringing.isEmpty();
    }

    void acceptWaiting() {
        ringing.removeIf(this::acceptAll);
    }

    /** Does nothing if the descriptor is neither a listener's nor a caller's. */
    void attend(int fd) {
        Medium medium = listeners.get(fd);
        if (medium != null) ringing.add(medium);
        Caller caller = unproven.get(fd);
        if (caller == null) return;
        try {
            answer(caller);
        } catch (IOException _) {
            hangUp(caller); // It will call again, or report the failure.
        }
    }

    void hangUpAll() {
        List.copyOf(unproven.values()).forEach(this::hangUp);
    }

    private boolean acceptAll(Medium medium) {
        try {
            while (true) {
                if (unproven.size() == MAX_UNPROVEN) {
                    Caller slowest = unproven.firstEntry().getValue();
                    if (System.nanoTime() - slowest.sinceNanos < PATIENCE_NANOS) return false;
                    hangUp(slowest);
                }
                Socket socket = medium.listener().accept();
                unproven.put(socket.fd(), new Caller(new Handshake(socket, mac, self), medium, System.nanoTime()));
                epoll.add(socket.fd(), Epoll.READABLE);
            }
        } catch (SystemError failure) {
            return failure.errno() == SystemError.EAGAIN;
        }
    }

    private void answer(Caller caller) throws IOException {
        Handshake handshake = caller.handshake;
        Handshake.Verdict verdict = handshake.advance();
        if (verdict == null) return;
        if (verdict == Handshake.Verdict.WELCOME) {
            verdict = dials.verdictFor(handshake.peer());
            handshake.pronounce(verdict);
        }
        if (verdict != Handshake.Verdict.WELCOME) {
            hangUp(caller);
            return;
        }
        Pipe pipe = caller.medium.admit(handshake.socket());
        forget(handshake.socket());
        dials.settle(new Arrival.Connected(handshake.peer(), pipe));
    }

    private void hangUp(Caller caller) {
        forget(caller.handshake.socket());
        caller.handshake.socket().close();
    }

    private void forget(Socket socket) {
        epoll.remove(socket.fd());
        unproven.remove(socket.fd());
    }
}
