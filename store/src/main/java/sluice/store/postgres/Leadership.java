package sluice.store.postgres;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.store.StoreException;
import sluice.store.codec.Codec;
import sluice.store.sql.Database;
import sluice.store.sql.Singletons;

/**
 * One controller's part in choosing the leader, for one thread at a time. The lease runs by the database's clock, and each
 * taking raises its epoch. Safety rests on that epoch alone, which {@link PostgresStore} checks; the clock only says when
 * to give up on a leader. Every method may throw {@link StoreException}, and the next then connects again.
 */
public final class Leadership implements AutoCloseable {
    /** How long a lease lasts unless it is renewed, and a controller counts as alive unless it attends. */
    public static final Duration TERM = Duration.ofSeconds(4);

    /** The latest so many are listed. */
    private static final int MAX_CONTROLLERS = 16;

    private static final String FROM_NOW = "clock_timestamp() + ? * interval '1 millisecond'";

    private final Server server;
    private final Candidate self;
    private final Duration term;
    private @Nullable Database database;

    /** The last that this home held, whose lease need not be waited for. */
    private long epoch;

    /**
     * A controller.
     *
     * @param id the same at each start of its home, whose lock keeps out a second
     * @param facts what it tells the others
     */
    public record Candidate(String id, Map<String, String> facts) {}

    public record Peer(Candidate candidate, boolean alive, boolean leads) {}

    /** The server must have been {@linkplain Server#prepare prepared}. */
    public Leadership(Server server, Candidate self) {
        this(server, self, TERM);
    }

    Leadership(Server server, Candidate self, Duration term) {
        this.server = server;
        this.self = self;
        this.term = term;
        epoch = ask(db -> {
            refuseIfVacated(db, "");
            return db.number("SELECT coalesce(max(epoch), 0) FROM lease WHERE holder = ?", self.id());
        });
    }

    /** Says that this controller is alive. */
    public void attend() {
        ask(db -> db.update(
                "INSERT INTO controller VALUES (?, ?, " + FROM_NOW + ") ON CONFLICT (id) DO UPDATE"
                        + " SET record = excluded.record, alive_until = excluded.alive_until",
                self.id(),
                Codec.encode(self),
                term.toMillis()));
    }

    /** The controllers that have attended within 30 days, this one included. */
    public List<Peer> peers() {
        return ask(Leadership::peers);
    }

    /** Takes the lease if it is free, and returns whether it did. */
    public boolean take() {
        long taken = ask(db -> db.number("SELECT take_lease(?, ?, ?)", self.id(), epoch, term.toMillis()));
        if (taken > 0) epoch = taken;
        return taken > 0;
    }

    /** False if another has taken it. One that has run out, and that nobody wanted, is renewed like any other. */
    public boolean renew() {
        return ask(db -> db.update(
                        "UPDATE lease SET expires = " + FROM_NOW + " WHERE epoch = ?", term.toMillis(), epoch))
                == 1;
    }

    /** Lets another take the lease at once. */
    public void release() {
        ask(db -> db.update("UPDATE lease SET expires = '-infinity' WHERE epoch = ?", epoch));
    }

    /** The same, for a controller that is stopping. */
    public void withdraw() {
        release();
        ask(db -> db.update("UPDATE controller SET alive_until = clock_timestamp() WHERE id = ?", self.id()));
    }

    /** The epoch of the lease that was last taken. */
    public long epoch() {
        return epoch;
    }

    /** Returns the value that the first controller to offer one gave. */
    public String agree(String name, String offer) {
        return ask(db -> {
            db.update("INSERT INTO singleton VALUES (?, ?) ON CONFLICT DO NOTHING", name, Codec.encode(offer));
            return Singletons.read(db, name, String.class).orElseThrow();
        });
    }

    @Override
    public void close() {
        Database open = database;
        database = null;
        if (open != null) open.close();
    }

    /** The home that has moved the cluster out holds the lease for ever. Only {@code exceptBy} is let through. */
    static void refuseIfVacated(Database database, String exceptBy) {
        if (database.number("SELECT count(*) FROM lease WHERE expires = 'infinity' AND holder <> ?", exceptBy) == 0)
            return;
        throw new StoreException(
                "The cluster has been moved out of " + database.name()
                        + ", and its standbys' homes can be deleted. To use"
                        + " that database anew, run DROP SCHEMA sluice CASCADE in it, or `sluice restore FILE --force`.",
                null);
    }

    static void requireNoController(Database database) {
        String alive = peers(database).stream()
                .filter(peer -> peer.alive() || peer.leads())
                .map(peer -> peer.candidate()
                        .facts()
                        .getOrDefault("address", peer.candidate().id()))
                .collect(Collectors.joining(", "));
        if (alive.isEmpty()) return;
        throw new StoreException(
                database.name() + " is in use by the controller at " + alive + ". Stop it with `sluice down`; one that"
                        + " was killed stops counting after " + TERM.toSeconds() + " s.",
                null);
    }

    private static List<Peer> peers(Database database) {
        return database.query(
                """
                SELECT record, alive_until > clock_timestamp(), id = holder AND expires > clock_timestamp()
                FROM controller, lease WHERE alive_until > clock_timestamp() - interval '30 days'
                ORDER BY alive_until DESC LIMIT ?""",
                row -> new Peer(Codec.decode(row.getBytes(1), Candidate.class), row.getBoolean(2), row.getBoolean(3)),
                MAX_CONTROLLERS);
    }

    private <T> T ask(Function<Database, T> question) {
        try {
            if (database == null) {
                database = server.connect(Server.Purpose.LEASE);
                database.script("SET lock_timeout = '2s'");
            }
            return question.apply(database);
        } catch (StoreException failure) {
            close();
            throw failure;
        }
    }
}
