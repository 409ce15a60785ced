package sluice.messaging.connect;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
 * The connections that are being made, in and out. The switchboard's thread owns it.
 *
 * <p>When two endpoints call each other at once, the call of the lower id is kept. The other is repeated until that one comes,
 * so that it notices if the peer dies meanwhile.
 */
final class Calls {
    static final int RETRY_MILLIS = 20;

    /** Callers that have yet to prove themselves. Beyond this they wait in the kernel, and the slowest are dropped. */
    private static final int MAX_UNPROVEN = 128;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A callee hangs up on a slow caller too, so once does not mean that it is gone. */
    private static final int MAX_HANG_UPS = 10;

    /** The wish to reach a peer, which may take several connections. */
    private static final class Dial {
        final Routes peer;
        final Medium medium;
        int hangUps;
        long dueNanos = System.nanoTime();

        @Nullable
        Call call;

        Dial(Routes peer, Medium medium) {
            this.peer = peer;
            this.medium = medium;
        }
    }

    private final class Call {
        final Socket socket;
        final Medium medium;
        final Handshake handshake;
        final @Nullable Dial dial;
        final long sinceNanos = System.nanoTime();
        boolean connected;
        boolean welcome;

        Call(Socket socket, Medium medium, @Nullable Dial dial) {
            this.socket = socket;
            this.medium = medium;
            this.dial = dial;
            handshake = new Handshake(socket, mac, self);
        }
    }

    private final long self;
    private final Mac mac;
    private final Epoll epoll;
    private final Consumer<Arrival> arrivals;
    private final Map<Integer, Medium> listeners = new HashMap<>();
    private final Set<Medium> ringing = new HashSet<>();
    private final Map<Integer, Call> outgoing = new HashMap<>();
    private final LinkedHashMap<Integer, Call> unproven = new LinkedHashMap<>();
    private final Map<Long, Dial> dials = new HashMap<>();
    private final Set<Long> settled = new HashSet<>();

    Calls(long self, Mac mac, Epoll epoll, Consumer<Arrival> arrivals) {
        this.self = self;
        this.mac = mac;
        this.epoll = epoll;
        this.arrivals = arrivals;
    }

    void listen(Medium medium) throws SystemError {
        listeners.put(medium.listener().fd(), medium);
        epoll.add(medium.listener().fd(), Epoll.READABLE | Epoll.ON_CHANGE);
    }

    void dial(Routes peer, Medium medium) {
        if (!settled.contains(peer.id())) dials.putIfAbsent(peer.id(), new Dial(peer, medium));
    }

    boolean hasRetries() {
        return !ringing.isEmpty() || dials.size() > outgoing.size();
    }

    void attend(int fd) {
        Medium medium = listeners.get(fd);
        if (medium != null) ringing.add(medium);
        Call call = outgoing.getOrDefault(fd, unproven.get(fd));
        if (call == null) return;
        if (call.dial == null) answer(call);
        else pursue(call, call.dial);
    }

    /** Accepts those who ring, and starts the calls that are due. */
    void openSockets() {
        ringing.removeIf(this::acceptAll);
        for (Dial dial : List.copyOf(dials.values())) {
            if (dial.call != null || System.nanoTime() - dial.dueNanos < 0) continue;
            try {
                dial.call = new Call(dial.medium.dial(dial.peer), dial.medium, dial);
                outgoing.put(dial.call.socket.fd(), dial.call);
                epoll.add(dial.call.socket.fd(), Epoll.WRITABLE);
            } catch (SystemError failure) {
                if (failure.errno() == SystemError.EAGAIN) retry(dial);
                else fail(dial, failure.getMessage());
            }
        }
    }

    void hangUpAll() {
        List.copyOf(outgoing.values()).forEach(this::hangUp);
        List.copyOf(unproven.values()).forEach(this::hangUp);
    }

    /** False if some must wait, for room here or for a descriptor. */
    private boolean acceptAll(Medium medium) {
        try {
            while (true) {
                if (unproven.size() == MAX_UNPROVEN) {
                    Call slowest = unproven.firstEntry().getValue();
                    if (System.nanoTime() - slowest.sinceNanos < PATIENCE_NANOS) return false;
                    hangUp(slowest);
                }
                var call = new Call(medium.listener().accept(), medium, null);
                unproven.put(call.socket.fd(), call);
                epoll.add(call.socket.fd(), Epoll.READABLE);
            }
        } catch (SystemError failure) {
            return failure.errno() == SystemError.EAGAIN;
        }
    }

    private void answer(Call call) {
        try {
            Handshake.Verdict verdict = call.handshake.advance();
            if (verdict == null) return;
            long peer = call.handshake.peer();
            if (verdict == Handshake.Verdict.WELCOME) {
                if (settled.contains(peer)) verdict = Handshake.Verdict.PARTED;
                else if (dials.containsKey(peer) && self < peer) verdict = Handshake.Verdict.CROSSED;
                call.handshake.pronounce(verdict);
            }
            if (verdict == Handshake.Verdict.WELCOME) connect(call, call.medium.admit(call.socket));
            else hangUp(call);
        } catch (IOException _) {
            hangUp(call); // The caller will try again, or report it.
        }
    }

    private void pursue(Call call, Dial dial) {
        try {
            if (!call.connected) {
                call.socket.checkConnected();
                call.connected = true;
                epoll.change(call.socket.fd(), Epoll.READABLE);
                call.handshake.call(dial.peer.id());
                return;
            }
            switch (call.welcome ? Handshake.Verdict.WELCOME : call.handshake.advance()) {
                case null -> {}
                case CROSSED -> retry(dial);
                case PARTED -> fail(dial, "it has parted with this endpoint");
                case STRANGER -> fail(dial, "what listens there holds another secret, or is another endpoint");
                case WELCOME -> {
                    call.welcome = true;
                    connect(call, call.medium.enter(call.socket));
                }
            }
        } catch (SystemError failure) {
            if (failure.errno() != SystemError.EAGAIN) fail(dial, failure.getMessage());
        } catch (IOException failure) {
            if (++dial.hangUps < MAX_HANG_UPS) retry(dial);
            else fail(dial, failure.getMessage());
        }
    }

    private void connect(Call call, Pipe pipe) {
        forget(call);
        settle(new Arrival.Connected(call.handshake.peer(), pipe));
    }

    private void retry(Dial dial) {
        if (dial.call != null) hangUp(dial.call);
        dial.dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
    }

    private void fail(Dial dial, @Nullable String reason) {
        settle(new Arrival.Failed(dial.peer.id(), "cannot connect to " + dial.peer.text() + ": " + reason));
    }

    private void settle(Arrival arrival) {
        Dial dial = dials.remove(arrival.peer());
        if (dial != null && dial.call != null) hangUp(dial.call);
        settled.add(arrival.peer());
        arrivals.accept(arrival);
    }

    private void hangUp(Call call) {
        forget(call);
        call.socket.close();
    }

    private void forget(Call call) {
        epoll.remove(call.socket.fd());
        outgoing.remove(call.socket.fd());
        unproven.remove(call.socket.fd());
        if (call.dial != null) call.dial.call = null;
    }
}
