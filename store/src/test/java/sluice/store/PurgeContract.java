package sluice.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.store.Samples.NOON;
import static sluice.store.Samples.ended;
import static sluice.store.Samples.task;
import static sluice.store.Samples.waiting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.model.blob.Blob;
import sluice.model.event.Event;
import sluice.model.job.JobId;
import sluice.model.query.HistoryFilter;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;

/** Old history goes, and nothing that a live job needs. */
public interface PurgeContract extends StoreUnderTest {
    @Test
    default void aPurgeSparesLiveArraysAndTheirContentAndGivesNoIdAgain() {
        var shared = new Blob(Bytes.of("shared"));
        var own = new Blob(Bytes.of("own"));
        var ofSteps = new Blob(Bytes.of("of steps"));
        store().journal()
                .write(Stream.of(shared, own, ofSteps)
                        .<Event>map(Event.BlobAdded::new)
                        .toList());
        for (int step = 0; step < 250; step++) {
            var key = new StepKey(new JobId(3), 0, new StepId(step));
            store().journal()
                    .write(List.of(new Event.StepChanged(Step.starting(key, null, ofSteps.id(), List.of(), NOON))));
        }
        commit(
                task(1, 1, "2-9").withScript(shared.id()),
                ended(task(2, 1, "1"), 0).withScript(shared.id()),
                ended(waiting(3), 0).withScript(shared.id()).withEnvironment(own.id()));
        purgeBefore(NOON.plusSeconds(5));
        assertEquals(3, listed(HistoryFilter.ALL).size());
        purgeBefore(NOON.plusSeconds(6));
        assertEquals(List.of("1_1 COMPLETED", "1_[2-9] PENDING"), listed(HistoryFilter.ALL));
        assertEquals(3, store().journal().load().lastJobId());
        assertEquals(Optional.empty(), store().history().step(new StepKey(new JobId(3), 0, new StepId(249))));
        assertEquals(shared.content(), store().history().content(shared.id()));
        assertThrows(StoreException.class, () -> store().history().content(own.id()));
        assertThrows(StoreException.class, () -> store().history().content(ofSteps.id()));
        commit(ended(task(1, 1, "2-9").withScript(shared.id()), 0));
        purgeBefore(NOON.plusSeconds(6));
        assertThrows(StoreException.class, () -> store().history().content(shared.id()));
    }

    @Test
    default void anArrayLosesItsFailuresLastAndATaskThatWasRequeuedMeanwhileStays() {
        commit(ended(task(1, 1, "1"), 1), ended(task(2, 1, "2"), 0));
        var ids = new ArrayList<JobId>();
        store().history().expired(NOON.plusSeconds(6), ids::addAll);
        assertEquals(List.of(new JobId(2), new JobId(1)), ids);
        commit(task(2, 1, "2").withRestarts(1));
        assertEquals(2, store().journal().purge(ids, NOON.plusSeconds(6)));
        commit();
        assertEquals(List.of("1_2 PENDING"), listed(HistoryFilter.ALL));
    }

    private void purgeBefore(Instant cutOff) {
        store().history().expired(cutOff, ids -> {
            for (int done = 0; done < ids.size(); store().journal().commit())
                done += store().journal().purge(ids.subList(done, ids.size()), cutOff);
            return true;
        });
    }
}
