package sluice.core.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static sluice.core.Story.spec;
import static sluice.core.Story.wholeNodes;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.job.Work;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

class PassTest {
    private final Story story = new Story();

    @Test
    void aShortJobOvertakesAWideOneButALongJobDoesNot() {
        JobId running = story.submit(spec(wholeNodes(2), 20));
        JobId wide = story.submit(spec(wholeNodes(3), 20));
        JobId tooLong = story.submit(spec(Resources.NONE, 21));
        JobId brief = story.submit(spec(Resources.NONE, 20));
        assertEquals(
                new Verdict(wide, Reason.RESOURCES, story.job(running).limitFalls(), List.of("n1", "n2", "n3")),
                story.verdict(wide));
        assertEquals(Reason.PRIORITY, story.verdict(tooLong).reason());
        assertEquals(JobState.RUNNING, story.state(brief));
        story.exit(running, 0);
        story.exit(brief, 0);
        assertEquals(JobState.RUNNING, story.state(wide));
    }

    @Test
    void aJobThatWaitsForAGpuDoesNotHoldUpThoseThatNeedNone() {
        Resources allGpus = Resources.NONE.withGres(GresRequest.NONE.withPerNode(Gres.parseList("gpu:3")));
        story.submit(spec(allGpus));
        JobId second = story.submit(spec(allGpus));
        JobId plain = story.submit(spec(Resources.NONE.withRequiredNodes(List.of("n3"))));
        assertEquals(JobState.PENDING, story.state(second));
        assertEquals(JobState.RUNNING, story.state(plain));
    }

    @Test
    void aJobWaitsForALicenceThoughNodesAreFree() {
        JobSpec licensed = spec(Resources.NONE.withLicences(Licence.parseList("solver:2")));
        JobId first = story.submit(licensed);
        JobId second = story.submit(licensed);
        assertEquals(Reason.LICENSES, story.verdict(second).reason());
        story.exit(first, 0);
        assertEquals(JobState.RUNNING, story.state(second));
    }

    @Test
    void aMillionTasksAreOneRecordAndTheThrottleCanBeRaised() {
        JobId array = story.submit(spec(Resources.NONE), "0-999999%2", "");
        assertEquals(array + "_[2-999999%2]", story.job(array).displayId());
        assertEquals(Reason.ARRAY_TASK_LIMIT, story.verdict(array).reason());
        story.control(
                Story.ADA,
                array.toString(),
                new Action.Update(JobUpdateBuilder.builder().arrayThrottle(3).build()));
        assertEquals(array + "_[3-999999%3]", story.job(array).displayId());
    }

    @Test
    void theComponentsOfAHeterogeneousJobStartAndEndTogether() {
        JobId blocker = story.submit(spec(wholeNodes(2)));
        var part = new Command.Component(spec(wholeNodes(1)), null, Dependency.NONE, false);
        var other =
                new Command.Component(part.spec().withWork(new Work.Interactive(false)), null, Dependency.NONE, false);
        JobId leader = story.submitAll(part, other).id();
        assertEquals(JobState.PENDING, story.state(leader + "+0"));
        story.exit(blocker, 0);
        assertEquals(List.of("n2"), story.job(leader + "+1").nodes());
        story.exit(leader, 0);
        assertEquals(JobState.COMPLETED, story.state(leader + "+1"));
    }

    @Test
    void aJobForADrainedNodeSaysSoAndStartsWhenItReturns() {
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, "fan"));
        JobId job = story.submit(spec(Resources.NONE).withPartitions(List.of("short")));
        assertEquals(Reason.NODES_UNAVAILABLE, story.verdict(job).reason());
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n1"), Command.NodeChange.RESUME, null));
        assertEquals(new TimeLimit(10), story.job(job).spec().timing().limit());
        assertEquals(JobState.RUNNING, story.state(job));
    }

    @Test
    void aJobThatFitsStartsHoweverManyKindsOfJobWaitAheadOfIt() {
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, "fan"));
        JobId gate = story.submit(spec(Resources.NONE));
        for (int minutes = 1; minutes <= 1_100; minutes++) {
            story.submit(spec(Resources.NONE.withRequiredNodes(List.of("n1")), minutes), null, "afterok:" + gate);
        }
        story.exit(gate, 0);
        JobId job = story.submit(spec(Resources.NONE));
        for (int round = 0; round < 3; round++) story.pass(Duration.ofSeconds(1));
        assertEquals(JobState.RUNNING, story.state(job));
        for (int round = 0; round < 3; round++) story.pass(Duration.ofSeconds(1));
        assertNull(story.nextDue());
    }
}
