package sluice.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.feature.Constraint;
import sluice.model.feed.Bulletin;
import sluice.model.feed.Change;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.node.Epoch;
import sluice.model.node.Member;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.query.Outcome;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;
import sluice.store.codec.Codec;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;

/** What every store must do. */
public abstract class StoreContract {
    protected static final Instant NOON = Instant.parse("2030-01-01T12:00:00.000001Z");
    private static final String ODD_NAME =
            Text.decode(new byte[] {'\'', (byte) 0xff, '"', (byte) 0xf0, (byte) 0x9f, (byte) 0x98, (byte) 0x80});

    @TempDir
    protected Path folder;

    protected Store store;

    /** Opens this test's store, which is empty the first time. */
    protected abstract Store open();

    protected abstract Whole read();

    /** The store has been closed. */
    protected abstract Whole rewrite();

    @BeforeEach
    void start() {
        store = open();
    }

    @AfterEach
    void close() {
        store.close();
    }

    protected static Job waiting(int id) {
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

    @Test
    void theFeedKeepsItsLatestChangesAndAfterARestoreLeapsOverAllThatItMayHaveLost() {
        List<Change> one = List.of(new Change.OfNode("n1", true, null, null));
        var first = new Bulletin(1, NOON, one);
        store.journal().announce(first);
        store.journal().commit();
        assertEquals(List.of(first), store.history().bulletinsAfter(0));
        var late = new Bulletin(1_000_000, NOON, one);
        store.journal().announce(late);
        store.journal().commit();
        assertEquals(List.of(), store.history().bulletinsAfter(0));
        assertEquals(List.of(late), store.history().bulletinsAfter(999_999));
        store.close();
        try (Whole whole = rewrite()) {
            whole.breakFeed(NOON);
            whole.commit(List.of());
        }
        store = open();
        assertEquals(Codec.micros(NOON), store.journal().lastChange());
        assertEquals(List.of(), store.history().bulletinsAfter(999_999));
    }

    protected void commit(Job... jobs) {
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
        store = open();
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
        HistoryFilter ended = HistoryFilter.ALL.withEnded(HistoryFilter.Ended.ALL);
        assertEquals(List.of("1_1 COMPLETED", "1_2 COMPLETED", "1_[3-4] FAILED"), read(ended));
        assertEquals(List.of(), read(ended.withFrom(NOON.plusSeconds(6))));
        assertEquals(
                2, read(ended.withEnded(new HistoryFilter.Ended(Set.of(), 2))).size());
        assertEquals(
                List.of("1_[3-4] FAILED"), read(ended.withEnded(new HistoryFilter.Ended(Set.of(JobState.FAILED), 1))));
        assertEquals(
                new Outcome(true, NOON, IndexSet.parse("1-2"), IndexSet.parse("3-4")),
                store.journal().outcome(JobRef.parse("1")));
        assertFalse(store.journal().outcome(JobRef.parse("1_2")).anyFailed());
        assertEquals(List.of("1_[3-4] FAILED"), read(HistoryFilter.ALL.withJobs(JobRef.parseList("1_4"))));
    }

    @Test
    void eachAttemptOfManyNamedJobsComesWithItsOwnStepsInOrder() {
        Job first = ended(waiting(1), 1);
        Job second = ended(waiting(1).withRestarts(1), 0);
        Job other = ended(waiting(900), 0);
        store.journal()
                .write(Stream.of(step(first, 0), step(second, 1), step(second, -1), step(second, -3), step(other, 2))
                        .<Event>map(Event.StepChanged::new)
                        .toList());
        commit(first, second, other, ended(waiting(901), 0));
        List<JobRef> named = IntStream.rangeClosed(1, 900)
                .mapToObj(id -> JobRef.of(new JobId(id)))
                .toList();
        var found = new ArrayList<List<Step>>();
        store.history().read(HistoryFilter.ALL.withJobs(named).withWithSteps(true), (_, steps) -> found.add(steps));
        assertEquals(List.of(List.of(step(second, -1), step(second, 1)), List.of(step(other, 2))), found);
    }

    private static Step step(Job job, int id) {
        return Step.starting(new StepKey(job.id(), job.restarts(), new StepId(id)), null, null, List.of(), NOON);
    }

    @Test
    void aSearchTooLongToHoldIsStillWholeAndInOrder() {
        List<JobId> ids = IntStream.rangeClosed(1, 5_100)
                .mapToObj(i -> new JobId(2 * i + 1))
                .toList();
        commit(ids.stream().map(id -> waiting(id.value())).toArray(Job[]::new));
        commit(waiting(4).withSpec(waiting(4).spec().withName("other")));
        var found = new ArrayList<JobId>();
        store.history().read(HistoryFilter.ALL.withNames(Set.of(ODD_NAME)), (job, _) -> found.add(job.id()));
        assertEquals(ids, found);
        assertEquals(ids.size() + 1, Set.copyOf(store.journal().load().jobs()).size());
    }

    @Test
    void aJobThatIsRenamedAsItEndsIsFoundByItsNewName() {
        Job job = waiting(1);
        commit(job);
        commit(ended(job.withSpec(job.spec().withName("other")), 0));
        assertEquals(List.of(), read(HistoryFilter.ALL.withNames(Set.of(ODD_NAME))));
        assertEquals(1, read(HistoryFilter.ALL.withNames(Set.of("other"))).size());
        assertEquals(List.of(), store.journal().load().jobs());
    }

    private void purgeBefore(Instant cutOff) {
        store.history().expired(cutOff, ids -> {
            for (int done = 0; done < ids.size(); store.journal().commit())
                done += store.journal().purge(ids.subList(done, ids.size()), cutOff);
            return true;
        });
    }

    @Test
    void aPurgeSparesLiveArraysAndTheirContentAndGivesNoIdAgain() {
        var shared = new Blob(Bytes.of("shared"));
        var own = new Blob(Bytes.of("own"));
        var ofSteps = new Blob(Bytes.of("of steps"));
        store.journal()
                .write(Stream.of(shared, own, ofSteps)
                        .<Event>map(Event.BlobAdded::new)
                        .toList());
        for (int step = 0; step < 250; step++) {
            var key = new StepKey(new JobId(3), 0, new StepId(step));
            store.journal()
                    .write(List.of(new Event.StepChanged(Step.starting(key, null, ofSteps.id(), List.of(), NOON))));
        }
        commit(
                task(1, 1, "2-9").withScript(shared.id()),
                ended(task(2, 1, "1"), 0).withScript(shared.id()),
                ended(waiting(3), 0).withScript(shared.id()).withEnvironment(own.id()));
        purgeBefore(NOON.plusSeconds(5));
        assertEquals(3, read(HistoryFilter.ALL).size());
        purgeBefore(NOON.plusSeconds(6));
        assertEquals(List.of("1_1 COMPLETED", "1_[2-9] PENDING"), read(HistoryFilter.ALL));
        assertEquals(3, store.journal().load().lastJobId());
        assertEquals(Optional.empty(), store.history().step(new StepKey(new JobId(3), 0, new StepId(249))));
        assertEquals(shared.content(), store.history().content(shared.id()));
        assertThrows(StoreException.class, () -> store.history().content(own.id()));
        assertThrows(StoreException.class, () -> store.history().content(ofSteps.id()));
        commit(ended(task(1, 1, "2-9").withScript(shared.id()), 0));
        purgeBefore(NOON.plusSeconds(6));
        assertThrows(StoreException.class, () -> store.history().content(shared.id()));
    }

    @Test
    void anArrayLosesItsFailuresLastAndATaskThatWasRequeuedMeanwhileStays() {
        commit(ended(task(1, 1, "1"), 1), ended(task(2, 1, "2"), 0));
        var ids = new ArrayList<JobId>();
        store.history().expired(NOON.plusSeconds(6), ids::addAll);
        assertEquals(List.of(new JobId(2), new JobId(1)), ids);
        commit(task(2, 1, "2").withRestarts(1));
        assertEquals(2, store.journal().purge(ids, NOON.plusSeconds(6)));
        commit();
        assertEquals(List.of("1_2 PENDING"), read(HistoryFilter.ALL));
    }

    @Test
    void textOfAnyLengthAndBytesCanBeAKey() {
        var noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        String huge = Text.decode(noise) + "\0";
        Job named = waiting(1).withSpec(waiting(1).spec().withName(huge + "a"));
        var member = new Member(huge, Member.Role.LOGIN, false, "key");
        store.journal().write(List.of(new Event.EntrySaved(member)));
        store.journal().remember(huge, new Reply.Done(), NOON);
        commit(named, waiting(2).withSpec(named.spec().withName(huge + "b")));
        assertEquals(List.of("1 PENDING"), read(HistoryFilter.ALL.withNames(Set.of(huge + "a"))));
        assertEquals(Optional.of(new Reply.Done()), store.journal().replyTo(huge));
        assertEquals(List.of(member), store.journal().load().entries());
    }

    @Test
    void anEntryIsReplacedAndDeletedAndContentIsKeptOnce() {
        var member = new Member("n1", Member.Role.COMPUTE, false, "key");
        var empty = new Blob(Bytes.EMPTY);
        for (Member version : List.of(member, member.withAdministrator(true))) {
            store.journal().write(List.of(new Event.EntrySaved(version), new Event.BlobAdded(empty)));
            commit();
            assertEquals(List.of(version), store.journal().load().entries());
        }
        assertEquals(Bytes.EMPTY, store.history().content(empty.id()));
        store.journal().write(List.of(new Event.EntryDeleted(member)));
        commit();
        assertEquals(List.of(), store.journal().load().entries());
    }

    @Test
    void pagesHoldEachMatchingRecordOnceInEitherOrder() {
        List<Job> jobs = IntStream.rangeClosed(1, 60)
                .mapToObj(id -> id > 50 ? task(id, 51, Integer.toString(id - 50)) : waiting(id))
                .map(job ->
                        job.id().value() % 7 == 0 ? job : ended(job, job.id().value() % 2))
                .toList();
        commit(jobs.toArray(Job[]::new));
        commit(waiting(2).withRestarts(1));
        assertEquals(
                List.of(2, 7, 14, 21, 28, 35, 42, 49, 56), paged(HistoryFilter.ALL, Set.of(), Set.of(), false, false));
        assertEquals(
                List.of(60, 58, 54, 52, 4),
                paged(
                        HistoryFilter.ALL.withJobs(JobRef.parseList("2,3,4,51")),
                        Set.of(JobState.COMPLETED),
                        Set.of(),
                        null,
                        true));
        assertEquals(
                List.of(53, 54),
                paged(HistoryFilter.ALL.withJobs(JobRef.parseList("51_[3-4]")), Set.of(), Set.of(), true, false));
        assertEquals(
                51,
                paged(HistoryFilter.ALL, Set.of(), Set.of("main"), true, true).size());
        assertEquals(List.of(), paged(HistoryFilter.ALL, Set.of(), Set.of("other"), null, true));
    }

    private List<Integer> paged(
            HistoryFilter filter,
            Set<JobState> states,
            Set<String> partitions,
            @Nullable Boolean ended,
            boolean newestFirst) {
        var ids = new ArrayList<Integer>();
        while (true) {
            JobId after = ids.isEmpty() ? null : new JobId(ids.getLast());
            List<Job> page =
                    store.history().page(new JobQuery(filter, states, partitions, ended, newestFirst, after, 2));
            page.forEach(job -> ids.add(job.id().value()));
            if (page.size() < 2) return ids;
        }
    }

    @Test
    void theReplyToACallersOwnKeyIsKeptForAWeek() {
        for (int day : List.of(0, 2, 8)) {
            store.journal().remember(Command.KEYED + day, new Reply.Done(), NOON.plus(Duration.ofDays(day)));
            commit();
        }
        assertEquals(Optional.empty(), store.journal().replyTo(Command.KEYED + 0));
        assertEquals(Optional.of(new Reply.Done()), store.journal().replyTo(Command.KEYED + 2));
    }

    @Test
    void aBackupIsOfOneMomentAndComesBackWhole() throws IOException {
        var empty = new Blob(Bytes.EMPTY);
        store.journal().write(List.of(new Event.BlobAdded(empty), new Event.EntrySaved(new Epoch(7))));
        store.journal().remember("request", new Reply.Done(), NOON);
        commit(IntStream.rangeClosed(1, 250)
                .mapToObj(id -> id % 2 == 0 ? ended(waiting(id), 1) : task(id, id, "1-3"))
                .toArray(Job[]::new));
        SavedState state = store.journal().load();
        List<String> history = read(HistoryFilter.ALL);
        Path file = Files.createFile(folder.resolve("backup"));
        try (Whole source = read();
                Whole backup = SqliteCopies.writeBackup(file)) {
            assertEquals(250, source.jobRecords());
            commit(waiting(251));
            backup.replaceWith(source);
            backup.commit(List.of());
        }
        assertTrue(SqliteCopies.isBackup(file));
        store.close();
        try (Whole backup = SqliteCopies.readBackup(file);
                Whole target = rewrite()) {
            target.replaceWith(backup);
            target.useJobIdsUpTo(300);
            target.commit(List.of());
        }
        store = open();
        SavedState restored = store.journal().load();
        assertEquals(Set.copyOf(state.jobs()), Set.copyOf(restored.jobs()));
        assertEquals(state.entries(), restored.entries());
        assertEquals(300, restored.lastJobId());
        assertEquals(history, read(HistoryFilter.ALL));
        assertEquals(Bytes.EMPTY, store.history().content(empty.id()));
        assertEquals(Optional.of(new Reply.Done()), store.journal().replyTo("request"));
    }
}
