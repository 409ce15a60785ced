package sluice.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.store.Samples.waiting;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Hold;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.store.DamagedStore;
import sluice.store.Store;
import sluice.store.StoreContract;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Whole;

class PostgresStoreTest extends StoreContract {
    private final Server server = TestServer.emptyDatabase();
    private final List<AutoCloseable> opened = new ArrayList<>();

    @BeforeAll
    static void needsPostgres() throws Exception {
        assumeTrue(TestServer.isInstalled(), "Debian's postgresql is not installed");
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) each.close();
    }

    /** Under a lease that has run out at once, as that of a paused leader has. */
    @Override
    protected Store open() {
        server.create();
        server.prepare();
        return lead(candidate("first", Duration.ZERO));
    }

    @Override
    public Whole read() {
        return PostgresCopies.read(server);
    }

    @Override
    public Whole rewrite() {
        return PostgresCopies.rewrite(server);
    }

    private Leadership candidate(String id, Duration term) {
        var leadership = new Leadership(server, new Leadership.Candidate(id, Map.of()), term);
        opened.add(leadership);
        return leadership;
    }

    private PostgresStore lead(Leadership leadership) {
        assertTrue(leadership.take());
        var led = new PostgresStore(server, leadership.epoch(), outage -> outage);
        opened.add(led);
        return led;
    }

    private static void assertFails(String cause, Runnable action) {
        String message = assertThrows(StoreException.class, action::run).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aLeaseIsHeldByOneUntilItIsReleasedAndItsOwnHomeNeedNotWait() {
        Leadership a = candidate("a", Duration.ofHours(1));
        Leadership b = candidate("b", Duration.ofHours(1));
        assertTrue(a.take());
        assertFalse(b.take());
        assertTrue(a.renew());
        Leadership restarted = candidate("a", Duration.ofHours(1));
        assertTrue(restarted.take());
        assertFalse(a.renew());
        assertFalse(a.take());
        restarted.release();
        assertTrue(b.take());
        assertEquals(a.epoch() + 2, b.epoch());
    }

    @Test
    void aLeaderPausedInATransactionNeitherHoldsUpItsSuccessorNorCommits() {
        commit(waiting(1));
        store.journal().write(List.of(new Event.JobChanged(waiting(1).withPhase(new Phase.Pending(Hold.NONE)))));
        store.journal().ended(JobRef.parse("1")); // Sends the row, and so locks it.
        PostgresStore next = lead(candidate("next", Duration.ofHours(1)));
        assertThrows(StoreException.class, store.journal()::commit);
        assertThrows(StoreException.class, store.journal()::load);
        assertEquals(List.of(waiting(1)), next.journal().load().jobs());
    }

    @Test
    void aCommitOfAnEarlierEpochFailsEvenIfItIsEmpty() {
        Leadership old = candidate("old", Duration.ZERO);
        assertTrue(old.take());
        PostgresStore next = lead(candidate("next", Duration.ofHours(1)));
        for (List<Event> events : List.of(List.<Event>of(), List.<Event>of(new Event.JobChanged(waiting(1))))) {
            try (var late = new PostgresStore(server, old.epoch(), outage -> outage)) {
                assertFails("taken over", () -> late.saveNote("note", "text"));
                late.journal().write(events);
                assertFails("taken over", late.journal()::commit);
                assertTrue(late.isLost());
            }
        }
        assertEquals(SavedState.EMPTY, next.journal().load());
    }

    @Test
    void theServerDoesNotHangUpOnAnIdleWriter() {
        try (Database database = server.connect(Server.Purpose.WRITER)) {
            assertEquals(List.of("0"), database.query("SHOW idle_session_timeout", row -> row.getString(1)));
        }
    }

    @Test
    void aCommitSurvivesACrashOfAServerThatByDefaultDoesNotWaitForItsDisk() {
        try (Database database = server.connect(Server.Purpose.WRITER)) {
            assertEquals(List.of("on"), database.query("SHOW synchronous_commit", row -> row.getString(1)));
        }
        commit(waiting(1));
        TestServer.crashAndRestart();
        assertThrows(StoreException.class, () -> commit(waiting(2)));
        assertEquals(
                List.of(waiting(1)),
                lead(candidate("first", Duration.ZERO)).journal().load().jobs());
    }

    @Test
    void aDatabaseIsNotRewrittenUnderAControllerNorLedOnceItIsVacated() {
        Leadership alive = candidate("alive", Duration.ofHours(1));
        alive.attend();
        assertFails("in use by the controller at alive", this::rewrite);
        alive.withdraw();
        try (Whole whole = PostgresCopies.vacate(server, "home")) {
            whole.commit(List.of());
        }
        assertFalse(alive.take());
        assertFails("moved out", () -> candidate("late", Duration.ZERO));
        assertFails("moved out", this::read);
        assertFails("moved out", () -> PostgresCopies.vacate(server, "another home"));
        PostgresCopies.vacate(server, "home").close();
    }

    private void run(String sql) {
        try (Database database = server.connect(Server.Purpose.UPKEEP)) {
            database.script(sql);
        }
    }

    @Test
    void aDatabaseThatHasLostItsSchemaIsNotTakenForAnEmptyCluster() {
        run("DROP SCHEMA sluice CASCADE");
        assertFails("holds no cluster", this::read);
        assertFails("holds no cluster", () -> PostgresCopies.vacate(server, "home"));
        assertFails("holds no cluster", server::prepare);
    }

    @Test
    void aDamagedSchemaIsRefusedAndCanBeSetAside() {
        for (String damage : List.of(
                "UPDATE job SET record = record || 'x'",
                "ALTER TABLE step DROP COLUMN live",
                "DROP TABLE request",
                "DROP TABLE controller",
                "DROP TABLE format",
                "DELETE FROM format",
                "DELETE FROM lease")) {
            try (Whole whole = rewrite()) {
                whole.commit(List.of(new Event.JobChanged(waiting(1))));
            }
            run(damage);
            assertThrows(
                    DamagedStore.class,
                    () -> {
                        try (Whole whole = read()) {
                            whole.live();
                        }
                    },
                    damage);
            try (Whole whole = PostgresCopies.replace(server, "kept")) {
                assertEquals(SavedState.EMPTY, whole.live());
                whole.commit(List.of());
            }
            run("SELECT FROM kept.job; DROP SCHEMA kept CASCADE");
        }
    }

    @Test
    void aWrongPasswordOrANewerOrForeignSchemaIsRefused() {
        var wrong = new Password(Optional.empty(), Map.of(Password.VARIABLE, "wrong"));
        assertFails("--store-password-file", new Server(server.url(), wrong)::prepare);
        try (Database database = server.connect(Server.Purpose.UPKEEP)) {
            database.update("UPDATE format SET version = version + 1");
            assertFails("newer Sluice", server::prepare);
            database.update("DROP TABLE format, lease");
            assertFails("did not make", server::prepare);
        }
    }
}
