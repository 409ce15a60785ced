package sluice.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.array.IndexSet;
import sluice.model.command.Reply;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.feature.Constraint;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Mail;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.query.HistoryFilter;
import sluice.model.query.Outcome;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.text.Text;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;
import sluice.store.StoreException;
import sluice.store.sql.Schema;

class SqliteStoreTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00.000001Z");
    private static final String ODD_NAME =
            Text.decode(new byte[] {'\'', (byte) 0xff, '"', (byte) 0xf0, (byte) 0x9f, (byte) 0x98, (byte) 0x80});

    @TempDir
    Path folder;

    private Path file;
    private SqliteStore store;

    @BeforeEach
    void open() throws IOException {
        file = Files.createDirectory(folder.resolve("odd ?#% folder")).resolve("state.db");
        store = SqliteStore.open(file);
    }

    @AfterEach
    void close() {
        store.close();
    }

    private static Job waiting(int id) {
        Resources resources =
                Resources.NONE.withConstraint(Constraint.parse("a|b")).withDistribution(new Distribution.Plane(2));
        var batch = new Work.Batch(
                null, List.of(ODD_NAME, ""), "in", "out", null, true, false, 18, List.of(new ProcessLimit(7, -1)));
        return JobBuilder.builder()
                .id(new JobId(id))
                .owner(new User(1000, "ada", 1000, "lab"))
                .spec(JobSpec.plain(ODD_NAME, new Origin("host", "/", "sbatch", 1), batch)
                        .withResources(resources)
                        .withMail(new Mail(Mail.parseTypes("ALL"), null)))
                .dependency(Dependency.parse("afterok:1_2?singleton"))
                .submitted(NOON)
                .phase(new Phase.Pending(Hold.USER))
                .build();
    }

    private static Job ended(Job job, int code) {
        Run run = Run.starting(new Allocation("main", List.of(new NodeShare("n1", 1, 1, 0, List.of()))), NOON);
        return job.withPhase(new Phase.Ended(run, Ending.exited(new ExitStatus(code, 0), NOON.plusSeconds(5))));
    }

    private static Job task(int id, int array, String indices) {
        IndexSet tasks = IndexSet.parse(indices);
        return waiting(id)
                .withArray(
                        new ArrayPart(new JobId(array), tasks, tasks.size() > 1, 0, new ArrayPart.Shape(9, 1, 9, 1)));
    }

    private void commit(Job... jobs) {
        store.journal()
                .write(Arrays.stream(jobs).<Event>map(Event.JobChanged::new).toList());
        store.journal().commit();
    }

    private List<String> read(HistoryFilter filter) {
        var found = new ArrayList<String>();
        store.history().read(filter, (job, _) -> found.add(job.displayId() + " " + job.state()));
        return found;
    }

    @Test
    void liveJobsComeBackWholeAndFinishedOnesStayOnDisk() {
        commit(waiting(1), ended(waiting(2), 3));
        store.close();
        store = SqliteStore.open(file);
        SavedState saved = store.journal().load();
        assertEquals(List.of(waiting(1)), saved.jobs());
        assertEquals(2, saved.lastJobId());
        assertEquals(Optional.of(ended(waiting(2), 3)), store.history().job(new JobId(2)));
        assertEquals(2, read(HistoryFilter.ALL.withNames(Set.of(ODD_NAME))).size());
    }

    @Test
    void whatIsNotCommittedIsSeenByTheWriterAloneAndLoadingDropsIt() {
        var reply = new Reply.Submitted(new JobId(1), List.of());
        store.journal().write(List.of(new Event.JobChanged(ended(waiting(1), 1))));
        store.journal().remember("request", reply, NOON);
        assertTrue(store.journal().outcome(JobRef.parse("1")).anyFailed());
        assertEquals(Optional.of(reply), store.journal().replyTo("request"));
        assertEquals(List.of(), read(HistoryFilter.ALL));
        assertEquals(SavedState.EMPTY, store.journal().load());
        assertEquals(Optional.empty(), store.journal().replyTo("request"));
    }

    @Test
    void anArrayIsListedByIndexAndJudgedByItsLatestAttempts() {
        commit(
                task(1, 1, "5-9"),
                ended(task(2, 1, "2"), 1),
                ended(task(2, 1, "2").withRestarts(1), 0),
                ended(task(3, 1, "1"), 0),
                ended(task(4, 1, "3-4"), 1));
        assertEquals(
                List.of("1_1 COMPLETED", "1_2 COMPLETED", "1_[3-4] FAILED", "1_[5-9] PENDING"),
                read(HistoryFilter.ALL));
        assertEquals(
                List.of("1_2 FAILED", "1_2 COMPLETED"),
                read(HistoryFilter.ALL.withJobs(JobRef.parseList("1_2")).withEveryAttempt(true)));
        assertEquals(List.of("1_[5-9] PENDING"), read(HistoryFilter.ALL.withFrom(NOON.plusSeconds(6))));
        assertEquals(
                new Outcome(true, NOON, IndexSet.parse("1-2"), IndexSet.parse("3-4")),
                store.journal().outcome(JobRef.parse("1")));
        assertFalse(store.journal().outcome(JobRef.parse("1_2")).anyFailed());
        assertEquals(List.of("1_[3-4] FAILED"), read(HistoryFilter.ALL.withJobs(JobRef.parseList("1_4"))));
    }

    @Test
    void aNewerOrDamagedFileIsRefusedAndLeftAsItIs() throws IOException {
        store.close();
        try (var database = new SqliteEngine(file).connect()) {
            database.script("PRAGMA user_version = " + (Schema.VERSION + 1));
        }
        assertRefused(file, "newer Sluice");
        assertRefused(Files.writeString(folder.resolve("text.db"), "not a database, ".repeat(100)), "not a database");
    }

    private static void assertRefused(Path file, String cause) throws IOException {
        byte[] before = Files.readAllBytes(file);
        String message =
                assertThrows(StoreException.class, () -> SqliteStore.open(file)).getMessage();
        assertTrue(message.contains(cause) && message.contains(file.toString()), message);
        assertArrayEquals(before, Files.readAllBytes(file));
    }
}
