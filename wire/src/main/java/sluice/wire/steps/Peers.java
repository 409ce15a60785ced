package sluice.wire.steps;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import sluice.model.refusal.Refused;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Keys;

/** This machine's connections to and from other agents: one to each while it is in use, and none with a revoked key. */
public final class Peers {
    private final Transport transport;
    private final SSLContext trust;
    private final Map<Target, CompletableFuture<Connection>> dialled = new ConcurrentHashMap<>();
    private final Map<Connection, String> keys = new ConcurrentHashMap<>();
    private volatile Set<String> revoked = Set.of();

    private record Target(Endpoint address, String fingerprint) {}

    public Peers(Transport transport, Identity identity) {
        this.transport = transport;
        trust = identity.trustingLeases();
    }

    /** Opens the port on which other machines reach this one's steps. */
    public Transport.Listener listen(Endpoint endpoint, StepService service) {
        return transport.listen(endpoint, trust, pipe -> {
            Connection connection = pipe.connection();
            if (!(pipe.receive(Messages.HELLO, Messages.MAX_SMALL_BYTES) instanceof Hello.Visit)) {
                connection.drop("it took this node for the controller");
                return;
            }
            track(connection);
            StepService.Visitor visitor = service.visitor(connection);
            connection.admit(
                    next -> visitor.serve(next, next.receive(Messages.REQUEST, Messages.MAX_SMALL_BYTES)), _ -> {});
            pipe.answer(Messages.FLAG, true);
        });
    }

    /** Takes the fingerprints of all revoked keys, and does not block. */
    public void distrust(Set<String> fingerprints) {
        revoked = fingerprints;
        keys.forEach((connection, key) -> {
            if (fingerprints.contains(key)) connection.close();
        });
    }

    /** For when this machine is itself no longer trusted. */
    public void closeAll() {
        keys.keySet().forEach(Connection::close);
    }

    /** Those that ask at the same time share one attempt, and its failure. */
    Connection to(Endpoint address, String fingerprint) {
        var target = new Target(address, fingerprint);
        var own = new CompletableFuture<Connection>();
        CompletableFuture<Connection> earlier = dialled.putIfAbsent(target, own);
        try {
            if (earlier != null) return earlier.join();
        } catch (CompletionException failed) {
            throw new LinkLost(String.valueOf(
                    Objects.requireNonNullElse(failed.getCause(), failed).getMessage()));
        }
        try {
            Connection connection = dial(target);
            connection.onClose(() -> dialled.remove(target, own));
            own.complete(connection);
            return connection;
        } catch (RuntimeException failure) {
            dialled.remove(target, own);
            var lost = new LinkLost(failure.getMessage() + " (" + address + ")");
            own.completeExceptionally(lost);
            if (!(failure instanceof LinkLost || failure instanceof Refused)) throw failure;
            // A lease that has run out or a daemon of another build is an outage like any other, and passes.
            transport.complaints().about(address, "cannot reach the agent there: " + failure.getMessage());
            throw lost;
        }
    }

    private Connection dial(Target target) {
        Connection connection = transport.dial(target.address(), trust);
        try (Pipe pipe = connection.open()) {
            if (!track(connection).equals(target.fingerprint())) throw new LinkLost("another machine answers");
            pipe.send(Messages.HELLO, new Hello.Visit());
            pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
            connection.closeWhenUnused();
            return connection;
        } catch (RuntimeException failure) {
            connection.close();
            throw failure;
        }
    }

    private String track(Connection connection) {
        String key = Keys.fingerprint(connection.peerCertificate());
        keys.put(connection, key);
        connection.onClose(() -> keys.remove(connection));
        if (!revoked.contains(key)) return key;
        connection.drop("its key was revoked");
        throw new LinkLost("its key was revoked");
    }
}
