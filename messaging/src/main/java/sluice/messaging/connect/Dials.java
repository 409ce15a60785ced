package sluice.messaging.connect;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;
import sluice.messaging.libc.Epoll;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Routes;

/**
 * The calls that an endpoint makes, and the record of the peers with which it is settled. The switchboard's thread owns it.
 *
 * <p>When two endpoints call each other at once, the call of the lower id is kept. The other is repeated until that one comes,
 * so that it notices if the peer dies meanwhile.
 */
final class Dials {
    static final int RETRY_MILLIS = 20;

    /** A callee hangs up on a slow caller too, so once does not mean that it is gone. */
    private static final int MAX_HANG_UPS = 10;

    /** The wish to reach a peer, which may take several calls. */
    private static final class Dial {
        final Routes peer;
        final Medium medium;
        int hangUps;
        long dueNanos = System.nanoTime();
        boolean connected;
        boolean welcome;

        @Nullable
        Handshake call;

        Dial(Routes peer, Medium medium) {
            this.peer = peer;
            this.medium = medium;
        }
    }

    private final long self;
    private final Mac mac;
    private final Epoll epoll;
    private final Consumer<Arrival> arrivals;
    private final Map<Long, Dial> byPeer = new HashMap<>();
    private final Map<Integer, Dial> byDescriptor = new HashMap<>();
    private final Set<Long> settled = new HashSet<>();

    Dials(long self, Mac mac, Epoll epoll, Consumer<Arrival> arrivals) {
        this.self = self;
        this.mac = mac;
        this.epoll = epoll;
        this.arrivals = arrivals;
    }

    void add(Routes peer, Medium medium) {
        if (!settled.contains(peer.id())) byPeer.putIfAbsent(peer.id(), new Dial(peer, medium));
    }

    boolean hasRetries() {
        return byPeer.size() > byDescriptor.size();
    }

    void startDue() {
        for (Dial dial : List.copyOf(byPeer.values())) {
            if (dial.call != null || System.nanoTime() - dial.dueNanos < 0) continue;
            try {
                Socket socket = dial.medium.dial(dial.peer);
                dial.call = new Handshake(socket, mac, self);
                byDescriptor.put(socket.fd(), dial);
                epoll.add(socket.fd(), Epoll.WRITABLE);
            } catch (SystemError failure) {
                if (failure.errno() == SystemError.EAGAIN) retry(dial);
                else fail(dial, failure.getMessage());
            }
        }
    }

    /** Does nothing if the descriptor is not a call's. */
    void attend(int fd) {
        Dial dial = byDescriptor.get(fd);
        if (dial == null) return;
        try {
            advance(dial, requireNonNull(dial.call));
        } catch (SystemError failure) {
            if (failure.errno() != SystemError.EAGAIN) fail(dial, failure.getMessage());
        } catch (IOException failure) {
            if (++dial.hangUps < MAX_HANG_UPS) retry(dial);
            else fail(dial, failure.getMessage());
        }
    }

    /** What to tell a peer that has called, and proved itself. */
    Handshake.Verdict verdictFor(long peer) {
        if (settled.contains(peer)) return Handshake.Verdict.PARTED;
        return byPeer.containsKey(peer) && self < peer ? Handshake.Verdict.CROSSED : Handshake.Verdict.WELCOME;
    }

    void settle(Arrival arrival) {
        Dial dial = byPeer.remove(arrival.peer());
        if (dial != null) hangUp(dial);
        settled.add(arrival.peer());
        arrivals.accept(arrival);
    }

    void hangUpAll() {
        byPeer.values().forEach(this::hangUp);
    }

    private void advance(Dial dial, Handshake call) throws IOException {
        if (!dial.connected) {
            call.socket().checkConnected();
            dial.connected = true;
            epoll.change(call.socket().fd(), Epoll.READABLE);
            call.call(dial.peer.id());
            return;
        }
        switch (dial.welcome ? Handshake.Verdict.WELCOME : call.advance()) {
            case null -> {}
            case CROSSED -> retry(dial);
            case PARTED -> fail(dial, "it has parted with this endpoint");
            case STRANGER -> fail(dial, "what listens there holds another secret, or is another endpoint");
            case WELCOME -> {
                dial.welcome = true;
                Pipe pipe = dial.medium.enter(call.socket());
                forget(dial, call.socket());
                settle(new Arrival.Connected(dial.peer.id(), pipe));
            }
        }
    }

    private void retry(Dial dial) {
        hangUp(dial);
        dial.connected = false;
        dial.welcome = false;
        dial.dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
    }

    private void fail(Dial dial, @Nullable String reason) {
        settle(new Arrival.Failed(dial.peer.id(), "cannot connect to " + dial.peer.text() + ": " + reason));
    }

    private void hangUp(Dial dial) {
        if (dial.call == null) return;
        Socket socket = dial.call.socket();
        forget(dial, socket);
        socket.close();
    }

    private void forget(Dial dial, Socket socket) {
        epoll.remove(socket.fd());
        byDescriptor.remove(socket.fd());
        dial.call = null;
    }
}
