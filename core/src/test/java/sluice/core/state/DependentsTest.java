package sluice.core.state;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.array.IndexSet;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.resource.Resources;

class DependentsTest {
    private static final JobSpec PLAIN = Story.spec(Resources.NONE);

    private final Story story = new Story();

    @Test
    void aTaskWakesOnlyTheDependentsToWhichItMatters() {
        JobId array = story.submit(PLAIN, "1-3", "");
        JobId whole = story.submit(PLAIN, null, "afterok:" + array);
        JobId onFirst = story.submit(PLAIN, null, "afterok:" + array + "_1");
        JobId onSecond = story.submit(PLAIN, null, "afterok:" + array + "_2");
        assertEquals(List.of(onFirst), wokenBy(array + "_1", JobState.COMPLETED));
        assertEquals(List.of(whole, onSecond), wokenBy(array + "_2", JobState.FAILED));
        story.exit(array + "_1", 1);
        assertEquals(List.of(), wokenBy(array + "_3", JobState.FAILED));
        story.exit(array + "_2", 0);
        assertEquals(List.of(whole), wokenBy(array + "_3", JobState.COMPLETED));
    }

    @Test
    void aTaskThatWaitsForItsSecondCounterpartIsWokenByThatAlone() {
        JobId first = story.submit(PLAIN, "1-2", "");
        JobId second = story.submit(PLAIN, "1-3", "");
        JobId paired = story.submit(PLAIN, "1-2", "aftercorr:" + first + ":" + second);
        story.exit(first + "_1", 0);
        story.exit(first + "_2", 0);
        assertEquals(List.of(story.job(paired + "_1").id()), wokenBy(second + "_1", JobState.COMPLETED));
        story.exit(second + "_1", 0);
        assertEquals(JobState.RUNNING, story.state(paired + "_1"));
    }

    @Test
    void aTaskIsFoundWithoutLookingAtTheOtherSingleTasks() {
        JobId array = story.submit(PLAIN, "1-100", "");
        Family family = state().snapshot().family(array);
        assertEquals(13, family.members().size());
        assertEquals(
                List.of(array, story.job(array + "_7").id()),
                family.candidates(IndexSet.of(7)).toList());
    }

    private List<JobId> wokenBy(String ref, JobState end) {
        State state = state();
        Job ended = story.job(ref).withPhase(new Phase.Ended(story.job(ref).run(), Ending.of(end, story.now)));
        state.apply(new Event.JobChanged(ended), story.now);
        return state.dependents().of(ended, state.snapshot());
    }

    private State state() {
        return new State(Story.CONFIG, story.saved(), story.now);
    }
}
