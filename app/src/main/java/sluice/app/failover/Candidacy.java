package sluice.app.failover;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refused;
import sluice.store.StoreException;
import sluice.store.postgres.Leadership;
import sluice.wire.AuthorityKey;
import sluice.wire.StandbyPort;
import sluice.wire.link.Endpoint;

/**
 * Contends for the lease, on a thread of its own, and has a {@link Term} for as long as it holds it. Any doubt about the
 * database ends the term, since taking the lease again settles what became of the last commit.
 */
final class Candidacy implements AutoCloseable {
    private static final Duration ROUND = Duration.ofMillis(400);

    /** After a term that could not begin, so that another controller gets its turn. */
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);

    private static final System.Logger LOG = System.getLogger(Candidacy.class.getName());

    private final Setting setting;
    private final Leadership leadership;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("leadership").unstarted(this::run);
    private final Object portLock = new Object();
    private @Nullable StandbyPort port; // Guarded by portLock.
    private long restUntilNanos = System.nanoTime();
    private volatile List<Leadership.Peer> peers = List.of();
    private volatile @Nullable Term term;
    private volatile String trouble = "";
    private volatile boolean closed;

    /** Takes the port, and refuses a controller that does not fit those that run. */
    Candidacy(Setting asked) {
        Path keys = asked.home().authority();
        try (var visit = new Leadership(asked.server(), new Leadership.Candidate(asked.homeId(), Map.of()))) {
            peers = visit.peers();
            others(asked).filter(Leadership.Peer::alive).map(Fellow::of).forEach(asked.asFellow()::checkAgainst);
            AuthorityKey.install(keys, visit.agree(StoreChoice.AUTHORITY, AuthorityKey.readOrCreate(keys)));
        }
        var opened = new StandbyPort(asked.port(), this::addresses);
        port = opened;
        setting = asked.on(opened.port());
        leadership = new Leadership(
                setting.server(),
                new Leadership.Candidate(setting.homeId(), setting.asFellow().asFacts()));
    }

    /** Returns once it serves or stands by, or throws why it can do neither. */
    void start() {
        round(true);
        Term first = term;
        thread.start();
        while (first != null && first.controller().isEmpty()) {
            Throwable failure = first.failure().orElse(null);
            if (failure != null)
                throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    Setting setting() {
        return setting;
    }

    /** Empty unless it serves. */
    Optional<Term> term() {
        return Optional.ofNullable(term).filter(current -> current.controller().isPresent());
    }

    List<Leadership.Peer> others() {
        return others(setting).toList();
    }

    /** Why it could not lead now; empty if it could. */
    String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try (leadership) {
            thread.join();
            endTerm();
            freePort();
            leadership.withdraw();
        } catch (StoreException failure) {
            LOG.log(Level.WARNING, "The lease is left to run out. " + failure.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!closed) {
            LockSupport.parkNanos(ROUND.toNanos());
            try {
                round(false);
            } catch (RuntimeException failure) {
                endTerm();
                complain(failure);
            }
        }
    }

    private void round(boolean first) {
        Term current = term;
        if (current != null) keep(current);
        if (term == null) holdPort();
        leadership.attend();
        peers = leadership.peers();
        if (term != null || closed || System.nanoTime() - restUntilNanos < 0) return;
        long askedNanos = System.nanoTime();
        if (leadership.take()) {
            var tenure = new Tenure(askedNanos, Leadership.TERM, () -> LockSupport.unpark(thread));
            var next = new Term(setting, leadership.epoch(), tenure);
            next.confirm(askedNanos, addresses());
            next.begin(first && others(setting).noneMatch(Leadership.Peer::alive), this::freePort);
            term = next;
        }
        if (!trouble.isEmpty()) LOG.log(Level.INFO, "The database answers.");
        trouble = "";
    }

    private void keep(Term current) {
        long askedNanos = System.nanoTime();
        Optional<Throwable> failure = current.failure();
        if (failure.isPresent()) {
            endTerm();
            complain(failure.get());
            restUntilNanos = askedNanos + PAUSE_AFTER_FAILURE.toNanos();
            leadership.release();
        } else if (current.isLost() || !leadership.renew()) {
            endTerm();
        } else {
            current.confirm(askedNanos, addresses());
        }
    }

    private void endTerm() {
        Term ending = term;
        term = null;
        if (ending == null) return;
        if (closed) ending.close();
        else ending.abandon();
        LOG.log(Level.INFO, "This controller's epoch " + ending.epoch() + " is over.");
    }

    private void holdPort() {
        synchronized (portLock) {
            if (port == null) port = new StandbyPort(setting.port(), this::addresses);
        }
    }

    private void freePort() {
        synchronized (portLock) {
            if (port != null) port.close();
            port = null;
        }
    }

    private void complain(Throwable failure) {
        boolean expected = failure instanceof StoreException || failure instanceof Refused;
        String why = expected ? String.valueOf(failure.getMessage()) : "It cannot lead: " + failure + ".";
        if (!why.equals(trouble)) LOG.log(Level.WARNING, why, expected ? null : failure);
        trouble = why;
    }

    private List<Endpoint> addresses() {
        return peers.stream()
                .map(peer -> Fellow.of(peer).address())
                .distinct()
                .sorted(Comparator.comparing(Endpoint::toString))
                .toList();
    }

    private Stream<Leadership.Peer> others(Setting own) {
        return peers.stream().filter(peer -> !peer.candidate().id().equals(own.homeId()));
    }
}
