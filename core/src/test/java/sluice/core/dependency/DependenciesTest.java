package sluice.core.dependency;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.Story.spec;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.dependency.Dependency;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;

class DependenciesTest {
    private static final JobSpec PLAIN = spec(Resources.NONE);

    private final Story story = new Story();

    @Test
    void anArrayIsOkOnlyIfEveryTaskWasEvenThoseThatEndedBeforeTheDependentCame() {
        JobId array = story.submit(PLAIN, "1-2", "");
        story.exit(array + "_1", 1);
        JobId ok = story.submit(PLAIN, null, "afterok:" + array);
        JobId notOk = story.submit(PLAIN, null, "afternotok:" + array);
        JobId oneTask = story.submit(PLAIN, null, "afterok:" + array + "_2");
        assertEquals(Reason.DEPENDENCY, story.verdict(notOk).reason());
        story.exit(array + "_2", 0);
        assertEquals(Reason.DEPENDENCY_NEVER_SATISFIED, story.verdict(ok).reason());
        assertEquals(JobState.RUNNING, story.state(notOk));
        assertEquals(JobState.RUNNING, story.state(oneTask));
    }

    @Test
    void aConditionStillHearsOfItsParentAfterAnotherOnTheSameTaskHasHeld() {
        JobId gate = story.submit(PLAIN);
        JobId array = story.submit(PLAIN, "1", "afterok:" + gate);
        JobId child = story.submit(PLAIN, null, "afterany:" + array + "_1,after:" + array + "_1");
        story.exit(gate, 0);
        assertEquals(1, story.job(child).dependency().conditions().size());
        story.exit(array + "_1", 0);
        assertEquals(JobState.RUNNING, story.state(child));
    }

    @Test
    void aFailureIsNotMissedWhenTasksEndInOneReport() {
        JobId array = story.submit(PLAIN, "1-2", "");
        JobId whole = story.submit(PLAIN, null, "afterok:" + array);
        JobId paired = story.submit(PLAIN, "1-2", "aftercorr:" + array);
        var ends = List.of(story.exitOf(array + "_1", 0), story.exitOf(array + "_2", 1));
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), ends));
        assertEquals(Reason.DEPENDENCY_NEVER_SATISFIED, story.verdict(whole).reason());
        assertEquals(JobState.RUNNING, story.state(paired + "_1"));
        assertEquals(
                Reason.DEPENDENCY_NEVER_SATISFIED, story.verdict(paired + "_2").reason());
    }

    @Test
    void aDelayCountsFromTheParentsStart() {
        JobId parent = story.submit(PLAIN);
        story.pass(Duration.ofMinutes(4));
        JobId child = story.submit(PLAIN, null, "after:" + parent + "+10");
        story.pass(Duration.ofSeconds(359));
        assertEquals(JobState.PENDING, story.state(child));
        story.pass(Duration.ofSeconds(1));
        assertEquals(JobState.RUNNING, story.state(child));
    }

    @Test
    void aFailureCancelsAChainDeeperThanTheStack() {
        JobId first = story.submit(PLAIN);
        JobId last = story.submit(PLAIN.withKillOnInvalidDependency(true), null, "afterok:" + first);
        for (int link = 0; link < 5_000; link++)
            last = story.submit(PLAIN.withKillOnInvalidDependency(true), null, "afterok:" + last);
        story.exit(first, 1);
        assertEquals(JobState.CANCELLED, story.state(last));
    }

    @Test
    void aParentThatNeverWasHasEndedButHasNoResult() {
        JobId plain = story.submit(PLAIN);
        assertEquals(JobState.RUNNING, story.state(story.submit(PLAIN, null, "afterany:" + (plain.value() + 1))));
        Refused noSuchTask = assertThrows(Refused.class, () -> story.submit(PLAIN, null, "afterok:" + plain + "_3"));
        assertEquals(Code.DEPENDENCY_PROBLEM, noSuchTask.code());
    }

    @Test
    void aCircleIsRefused() {
        JobId root = story.submit(PLAIN);
        JobId a = story.submit(PLAIN, null, "afterok:" + root);
        JobId b = story.submit(PLAIN, null, "afterok:" + a);
        var update = new Action.Update(JobUpdateBuilder.builder()
                .dependency(Dependency.parse("afterany:" + b))
                .build());
        assertEquals(List.of(Code.CIRCULAR_DEPENDENCY), story.control(Story.ADA, a.toString(), update));
    }
}
