package sluice.wire.uplink;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.api.EpochFence;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.wire.calls.Line;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Identity;

/**
 * Keeps a member connected to whichever controller leads, and never gives up. Each address has a thread of its own, since
 * one that was paused or cut off holds a caller up for long. The others are tried as soon as the leader falls quiet.
 */
public final class ControllerLink implements Line, AutoCloseable {
    /** About what a handshake costs the controller. The members of a large cluster pause for longer. */
    private static final Duration PAUSE_A_MEMBER = Duration.ofMillis(2);

    private static final int FIRST_PAUSE_SHARE = 100;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE_AMONG_SEVERAL = Duration.ofMillis(750);
    private static final Duration PAUSE_WHEN_EXPELLED = Duration.ofMinutes(1);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);
    private static final System.Logger LOG = System.getLogger(ControllerLink.class.getName());

    private final Transport transport;
    private final Identity identity;
    private final SSLContext trust;
    private final Addresses addresses;
    private final EpochFence fence = new EpochFence();
    private volatile int members;

    /** So that the last order of one connection is carried out before the next takes its inventory. */
    private final Object holding = new Object();

    // Guarded by this.
    private final Map<Endpoint, Thread> keepers = new HashMap<>();
    private final Map<Endpoint, Refusal> failures = new LinkedHashMap<>();
    private @Nullable Connection connection;
    private boolean closed;

    /** What is done with a connection. */
    public interface Holder {
        /** Returns or throws when it is lost. {@code onControllers} takes their addresses when those change. */
        void hold(Connection connection, long epoch, Consumer<List<Endpoint>> onControllers);

        /** The controller itself has said that this machine is no member. */
        void expelled();
    }

    public ControllerLink(Transport transport, Identity identity, Addresses addresses) {
        this.transport = transport;
        this.identity = identity;
        this.addresses = addresses;
        trust = identity.trustingController();
    }

    public static Refusal unreachable(Endpoint controller, LinkLost why) {
        return new Refusal(
                Code.UNREACHABLE,
                "The controller at " + controller + " cannot be reached: " + why.getMessage() + ".",
                "Check the network, and `sluice status` on its machine.");
    }

    /** Sees to it that each address has its thread. */
    public synchronized void start(Hello hello, Holder holder) {
        if (closed) return;
        for (Endpoint address : addresses.all()) {
            keepers.computeIfAbsent(
                    address, _ -> Thread.ofVirtual().name("uplink").start(() -> keep(address, hello, holder)));
        }
    }

    /** The highest that a controller has shown since this started. */
    public long epoch() {
        return fence.highest();
    }

    @Override
    public synchronized @Nullable Connection await(Duration patience) {
        long giveUpNanos = System.nanoTime() + patience.toNanos();
        while (true) {
            if (closed) throw new ClusterStopping();
            if (connection != null && !connection.isClosed()) return connection;
            if (outage().code() == Code.ACCESS_DENIED) throw new Refused(outage());
            long leftNanos = giveUpNanos - System.nanoTime();
            if (leftNanos <= 0) return null;
            pause(Duration.ofNanos(leftNanos));
        }
    }

    /** A reason that will not pass by itself comes first. */
    @Override
    public synchronized Refusal outage() {
        if (failures.isEmpty()) {
            return unreachable(
                    connection == null ? addresses.all().getFirst() : connection.peer(),
                    new LinkLost(connection == null ? "it has not answered yet" : "it hung up"));
        }
        for (Refusal failure : failures.values()) if (failure.code() != Code.UNREACHABLE) return failure;
        return new Refusal(
                Code.UNREACHABLE,
                failures.values().stream().map(Refusal::cause).collect(Collectors.joining(" ")),
                failures.values().iterator().next().remedy());
    }

    public synchronized Optional<Refusal> trouble() {
        return connection == null ? Optional.of(outage()) : Optional.empty();
    }

    /** The address to which it is connected. */
    public synchronized Optional<Endpoint> leader() {
        return Optional.ofNullable(connection).map(Connection::peer);
    }

    @Override
    public synchronized void close() {
        closed = true;
        keepers.values().forEach(Thread::interrupt);
        notifyAll();
    }

    private void keep(Endpoint address, Hello hello, Holder holder) {
        try {
            Backoff backoff = newBackoff();
            long lastNanos = System.nanoTime();
            while (awaitNeed(address)) {
                Refusal why = visit(address, hello, holder);
                note(address, why);
                if (System.nanoTime() - lastNanos > LONGEST_PAUSE.toNanos()) backoff = newBackoff();
                if (why.code() == Code.ACCESS_DENIED) Backoff.sleep(PAUSE_WHEN_EXPELLED);
                else backoff.pause();
                lastNanos = System.nanoTime();
            }
        } catch (ClusterStopping _) {
            LOG.log(Level.DEBUG, "The link to the controller is closed.");
        }
    }

    private Backoff newBackoff() {
        Duration usual = isOneOfSeveral() ? LONGEST_PAUSE_AMONG_SEVERAL : LONGEST_PAUSE;
        Duration longest = Collections.max(List.of(usual, PAUSE_A_MEMBER.multipliedBy(members)));
        return new Backoff(longest.dividedBy(FIRST_PAUSE_SHARE), longest);
    }

    private boolean isOneOfSeveral() {
        return addresses.all().size() > 1;
    }

    /** False once the address is no longer a controller's. */
    private synchronized boolean awaitNeed(Endpoint address) {
        while (!isNeeded()) pause(WATCH_INTERVAL);
        if (addresses.all().contains(address)) return true;
        keepers.remove(address);
        failures.remove(address);
        return false;
    }

    private synchronized boolean isNeeded() {
        return connection == null || connection.isQuiet();
    }

    /** Returns why there is no connection, or no longer. */
    private Refusal visit(Endpoint address, Hello hello, Holder holder) {
        try (Connection made = dial(address)) {
            // It may be another name of the leader, which would take this connection in place of the one that works.
            if (!isNeeded()) throw new LinkLost("another has answered");
            Hello.Welcome welcome = introduce(made, hello, holder);
            if (welcome.epoch() == Hello.Welcome.STANDING_BY) {
                addresses.add(welcome.controllers());
                start(hello, holder);
                throw new LinkLost("it stands by, and none leads yet");
            }
            if (welcome.lease() != null) identity.renew(welcome.lease());
            gain(made, welcome.epoch());
            members = welcome.members();
            try {
                synchronized (holding) {
                    holder.hold(made, welcome.epoch(), controllers -> {
                        addresses.replace(controllers);
                        start(hello, holder);
                    });
                }
            } finally {
                lose(made);
            }
            throw new LinkLost("it hung up");
        } catch (LinkLost lost) {
            return unreachable(address, lost);
        } catch (Refused refused) {
            return refused.refusal();
        } catch (ClusterStopping stopping) {
            throw stopping;
        } catch (RuntimeException bug) {
            LOG.log(Level.ERROR, "The link to the controller failed", bug);
            return unreachable(address, new LinkLost("this daemon's log names a fault"));
        }
    }

    /** A former controller's address may have gone to another cluster, which must not end the search. */
    private Connection dial(Endpoint address) {
        try {
            return transport.dial(address, trust);
        } catch (Refused stranger) {
            if (!isOneOfSeveral()) throw stranger;
            throw new Refused(
                    Code.UNREACHABLE,
                    address + ": " + stranger.refusal().cause(),
                    stranger.refusal().remedy());
        }
    }

    private static Hello.Welcome introduce(Connection made, Hello hello, Holder holder) {
        try (Pipe pipe = made.open()) {
            pipe.send(Messages.HELLO, hello);
            return pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES);
        } catch (Refused refused) {
            if (refused.code() == Code.ACCESS_DENIED) holder.expelled();
            throw refused;
        }
    }

    private synchronized void gain(Connection made, long epoch) {
        if (!fence.admits(epoch)) {
            throw new Refused(
                    Code.UNREACHABLE,
                    "The controller at %s has epoch %d, and this machine has obeyed one of epoch %d."
                            .formatted(made.peer(), epoch, epoch()),
                    "If its state was put back on purpose, restart this machine's daemon.");
        }
        LOG.log(Level.INFO, "Connected to the controller at " + made.peer() + ".");
        if (connection != null) connection.close();
        connection = made;
        failures.clear();
        notifyAll();
    }

    private synchronized void lose(Connection made) {
        if (made.equals(connection)) connection = null;
        notifyAll();
    }

    private synchronized void note(Endpoint address, Refusal why) {
        if (closed) throw new ClusterStopping();
        if (connection != null) return;
        if (!why.equals(failures.put(address, why))) LOG.log(Level.WARNING, why.explanation());
        notifyAll();
    }

    private void pause(Duration longest) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, longest.toNanos());
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
    }
}
