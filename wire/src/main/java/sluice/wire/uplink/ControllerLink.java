package sluice.wire.uplink;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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

/** Keeps a member connected to whichever of the controllers' addresses answers, on a thread of its own, and never gives up. */
public final class ControllerLink implements Line, AutoCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration PAUSE_WHEN_EXPELLED = Duration.ofMinutes(1);
    private static final System.Logger LOG = System.getLogger(ControllerLink.class.getName());

    private final Transport transport;
    private final Identity identity;
    private final SSLContext trust;
    private final List<Endpoint> controllers;
    private final EpochFence fence = new EpochFence();

    // Guarded by this.
    private @Nullable Thread keeper;
    private @Nullable Connection connection;
    private Refusal outage;
    private boolean closed;

    /** What is done with a connection. */
    public interface Holder {
        /** Returns or throws when it is lost. */
        void hold(Connection connection, long epoch);

        /** The controller itself has said that this machine is no member. */
        void expelled();
    }

    public ControllerLink(Transport transport, Identity identity, List<Endpoint> controllers) {
        this.transport = transport;
        this.identity = identity;
        this.controllers = List.copyOf(controllers);
        trust = identity.trustingController();
        outage = unreachable(controllers.getFirst(), new LinkLost("it has not answered yet"));
    }

    public static Refusal unreachable(Endpoint controller, LinkLost why) {
        return new Refusal(
                Code.UNREACHABLE,
                "The controller at " + controller + " cannot be reached: " + why.getMessage() + ".",
                "Check the network, and `sluice status` on its machine.");
    }

    public synchronized void start(Holder holder) {
        keeper = Thread.ofVirtual().name("uplink").start(() -> keep(holder));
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
            if (outage.code() == Code.ACCESS_DENIED) throw new Refused(outage);
            long leftNanos = giveUpNanos - System.nanoTime();
            if (leftNanos <= 0) return null;
            try {
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            } catch (InterruptedException stopping) {
                throw Backoff.interrupted();
            }
        }
    }

    @Override
    public synchronized Refusal outage() {
        return outage;
    }

    public synchronized Optional<Refusal> trouble() {
        return connection == null ? Optional.of(outage) : Optional.empty();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (keeper != null) keeper.interrupt();
        notifyAll();
    }

    private void keep(Holder holder) {
        var backoff = new Backoff(FIRST_PAUSE, LONGEST_PAUSE);
        try {
            while (true) {
                for (Endpoint controller : controllers) {
                    long startNanos = System.nanoTime();
                    lose(visit(controller, holder));
                    if (System.nanoTime() - startNanos > LONGEST_PAUSE.toNanos()) backoff.reset();
                }
                if (outage().code() == Code.ACCESS_DENIED) Backoff.sleep(PAUSE_WHEN_EXPELLED);
                else backoff.pause();
            }
        } catch (ClusterStopping _) {
            LOG.log(Level.DEBUG, "The link to the controller is closed.");
        }
    }

    /** Returns why there is no connection, or no longer. */
    private Refusal visit(Endpoint controller, Holder holder) {
        try (Connection made = transport.dial(controller, trust)) {
            introduce(made, holder);
            gain(controller, made);
            holder.hold(made, epoch());
            throw new LinkLost("it hung up");
        } catch (LinkLost lost) {
            return unreachable(controller, lost);
        } catch (Refused refused) {
            return refused.refusal();
        } catch (ClusterStopping stopping) {
            throw stopping;
        } catch (RuntimeException bug) {
            LOG.log(Level.ERROR, "The link to the controller failed", bug);
            return unreachable(controller, new LinkLost("this daemon's log names a fault"));
        }
    }

    private void introduce(Connection made, Holder holder) {
        Hello.Welcome welcome;
        try (Pipe pipe = made.open()) {
            pipe.send(Messages.HELLO, new Hello.Return());
            welcome = pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES);
        } catch (Refused refused) {
            if (refused.code() == Code.ACCESS_DENIED) holder.expelled();
            throw refused;
        }
        if (!fence.admits(welcome.epoch())) {
            throw new Refused(
                    Code.UNREACHABLE,
                    "The controller at %s has epoch %d, and this machine has obeyed one of epoch %d."
                            .formatted(made.peer(), welcome.epoch(), epoch()),
                    "If its state was restored on purpose, restart this machine's daemon.");
        }
        if (welcome.lease() != null) identity.renew(welcome.lease());
    }

    private synchronized void gain(Endpoint controller, Connection made) {
        LOG.log(Level.INFO, "Connected to the controller at " + controller + ".");
        connection = made;
        outage = unreachable(controller, new LinkLost("it hung up"));
        notifyAll();
    }

    private synchronized void lose(Refusal why) {
        if (closed) throw new ClusterStopping();
        if (connection != null || !why.equals(outage)) LOG.log(Level.WARNING, why.explanation());
        connection = null;
        outage = why;
        notifyAll();
    }
}
