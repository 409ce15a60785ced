package sluice.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static sluice.store.Samples.NOON;
import static sluice.store.Samples.ODD_NAME;
import static sluice.store.Samples.ended;
import static sluice.store.Samples.task;
import static sluice.store.Samples.waiting;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import sluice.model.array.IndexSet;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.query.Outcome;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/** Searches and pages find each matching record once, in order. */
public interface HistoryContract extends StoreUnderTest {
    @Test
    default void anArrayIsListedByIndexAndJudgedByItsLatestAttempts() {
        commit(
                task(1, 1, "5-9"),
                ended(task(2, 1, "2"), 1),
                ended(task(2, 1, "2").withRestarts(1), 0),
                ended(task(3, 1, "1"), 0),
                ended(task(4, 1, "3-4"), 1));
        assertEquals(
                List.of("1_1 COMPLETED", "1_2 COMPLETED", "1_[3-4] FAILED", "1_[5-9] PENDING"),
                listed(HistoryFilter.ALL));
        assertEquals(
                List.of("1_2 FAILED", "1_2 COMPLETED"),
                listed(HistoryFilter.ALL.withJobs(JobRef.parseList("1_2")).withEveryAttempt(true)));
        assertEquals(List.of("1_[5-9] PENDING"), listed(HistoryFilter.ALL.withFrom(NOON.plusSeconds(6))));
        HistoryFilter ended = HistoryFilter.ALL.withEnded(HistoryFilter.Ended.ALL);
        assertEquals(List.of("1_1 COMPLETED", "1_2 COMPLETED", "1_[3-4] FAILED"), listed(ended));
        assertEquals(List.of(), listed(ended.withFrom(NOON.plusSeconds(6))));
        assertEquals(
                2, listed(ended.withEnded(new HistoryFilter.Ended(Set.of(), 2))).size());
        assertEquals(
                List.of("1_[3-4] FAILED"),
                listed(ended.withEnded(new HistoryFilter.Ended(Set.of(JobState.FAILED), 1))));
        assertEquals(
                new Outcome(true, NOON, IndexSet.parse("1-2"), IndexSet.parse("3-4")),
                store().journal().outcome(JobRef.parse("1")));
        assertFalse(store().journal().outcome(JobRef.parse("1_2")).anyFailed());
        assertEquals(List.of("1_[3-4] FAILED"), listed(HistoryFilter.ALL.withJobs(JobRef.parseList("1_4"))));
    }

    @Test
    default void eachAttemptOfManyNamedJobsComesWithItsOwnStepsInOrder() {
        Job first = ended(waiting(1), 1);
        Job second = ended(waiting(1).withRestarts(1), 0);
        Job other = ended(waiting(900), 0);
        store().journal()
                .write(Stream.of(step(first, 0), step(second, 1), step(second, -1), step(second, -3), step(other, 2))
                        .<Event>map(Event.StepChanged::new)
                        .toList());
        commit(first, second, other, ended(waiting(901), 0));
        List<JobRef> named = IntStream.rangeClosed(1, 900)
                .mapToObj(id -> JobRef.of(new JobId(id)))
                .toList();
        var found = new ArrayList<List<Step>>();
        store().history().read(HistoryFilter.ALL.withJobs(named).withWithSteps(true), (_, steps) -> found.add(steps));
        assertEquals(List.of(List.of(step(second, -1), step(second, 1)), List.of(step(other, 2))), found);
    }

    @Test
    default void aSearchTooLongToHoldIsStillWholeAndInOrder() {
        List<JobId> ids = IntStream.rangeClosed(1, 5_100)
                .mapToObj(i -> new JobId(2 * i + 1))
                .toList();
        commit(ids.stream().map(id -> waiting(id.value())).toArray(Job[]::new));
        commit(waiting(4).withSpec(waiting(4).spec().withName("other")));
        var found = new ArrayList<JobId>();
        store().history().read(HistoryFilter.ALL.withNames(Set.of(ODD_NAME)), (job, _) -> found.add(job.id()));
        assertEquals(ids, found);
        assertEquals(ids.size() + 1, Set.copyOf(store().journal().load().jobs()).size());
    }

    @Test
    default void aJobThatIsRenamedAsItEndsIsFoundByItsNewName() {
        Job job = waiting(1);
        commit(job);
        commit(ended(job.withSpec(job.spec().withName("other")), 0));
        assertEquals(List.of(), listed(HistoryFilter.ALL.withNames(Set.of(ODD_NAME))));
        assertEquals(1, listed(HistoryFilter.ALL.withNames(Set.of("other"))).size());
        assertEquals(List.of(), store().journal().load().jobs());
    }

    @Test
    default void pagesHoldEachMatchingRecordOnceInEitherOrder() {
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

    private static Step step(Job job, int id) {
        return Step.starting(new StepKey(job.id(), job.restarts(), new StepId(id)), null, null, List.of(), NOON);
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
                    store().history().page(new JobQuery(filter, states, partitions, ended, newestFirst, after, 2));
            page.forEach(job -> ids.add(job.id().value()));
            if (page.size() < 2) return ids;
        }
    }
}
