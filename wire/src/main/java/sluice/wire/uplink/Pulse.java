package sluice.wire.uplink;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import sluice.api.ClusterStopping;
import sluice.api.Vitals;
import sluice.model.config.Liveness;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Heartbeat;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.trust.Identity;

/** What a member does on one connection as time passes: it sends heartbeats, and renews its lease. */
final class Pulse {
    private static final int BEATS_A_TIMEOUT = 6;

    /** For a machine whose clock is so wrong that every lease seems due. */
    private static final Duration BETWEEN_RENEWALS = Duration.ofMinutes(1);

    private static final System.Logger LOG = System.getLogger(Pulse.class.getName());

    private final Connection connection;
    private final Identity identity;
    private final InstantSource clock;
    private final Duration longestInterval;
    private final Semaphore changes = new Semaphore(0);
    private volatile Duration interval;
    private Instant nextRenewal = Instant.MIN;

    Pulse(Connection connection, Identity identity, InstantSource clock) {
        this.connection = connection;
        this.identity = identity;
        this.clock = clock;
        longestInterval = connection.beatInterval();
        interval = longestInterval;
    }

    void pace(Liveness liveness) {
        Duration needed = liveness.timeout().dividedBy(BEATS_A_TIMEOUT);
        interval = needed.isZero() || needed.compareTo(longestInterval) > 0 ? longestInterval : needed;
        changes.release();
    }

    void beatUntilLost(Supplier<Optional<Vitals>> vitals) {
        connection.onClose(changes::release);
        try {
            while (!connection.isClosed()) {
                connection.beat(new Bytes(
                        Messages.HEARTBEAT.encode(new Heartbeat(vitals.get().orElse(null)))));
                if (identity.isDue() && clock.instant().isAfter(nextRenewal)) {
                    nextRenewal = clock.instant().plus(BETWEEN_RENEWALS);
                    Thread.ofVirtual().name("renewal").start(this::renew);
                }
                boolean _ = changes.tryAcquire(interval.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
    }

    private void renew() {
        try (Pipe pipe = connection.open()) {
            pipe.send(Messages.REQUEST, new Request.Renew());
            identity.renew(pipe.awaitAnswer(Messages.LEASE, Messages.MAX_SMALL_BYTES));
        } catch (LinkLost | Refused | ClusterStopping failure) {
            LOG.log(System.Logger.Level.WARNING, "The lease was not renewed this time: " + failure.getMessage());
        }
    }
}
