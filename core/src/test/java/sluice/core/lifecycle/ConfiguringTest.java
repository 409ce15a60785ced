package sluice.core.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.core.nodes.Site.ONE_NODE;
import static sluice.core.nodes.Site.conf;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.dependency.Dependency;
import sluice.model.job.Hold;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.node.NodeOrder;
import sluice.model.node.Observation;

class ConfiguringTest {
    private final Story story =
            new Story(conf("PrologSlurmctld=/p\nNodeName=n[1-2]\nPartitionName=p Nodes=ALL Default=YES"));

    @Test
    void aJobWhosePrologFailsTwiceIsHeldAndALateSuccessCountsForNothing() {
        JobId job = story.submit(Story.spec(ONE_NODE));
        story.notice(new Observation.PrologEnded(job, 0, "failed"));
        story.notice(new Observation.PrologEnded(job, 0, null));
        assertEquals(JobState.CONFIGURING, story.state(job));
        story.notice(new Observation.PrologEnded(job, 1, "failed"));
        assertEquals(Hold.REQUEUE, story.job(job).hold());
        assertEquals(List.of(), story.orders);
    }

    @Test
    void aHeterogeneousJobBeginsWhenItsLastComponentIsReady() {
        var part = new Command.Component(Story.spec(ONE_NODE), null, Dependency.NONE, false);
        JobId leader = story.submitAll(part, part).id();
        story.notice(new Observation.PrologEnded(leader, 0, null));
        story.pass(Duration.ofMinutes(1));
        assertEquals(List.of(), story.orders);
        story.notice(new Observation.PrologEnded(new JobId(leader.value() + 1), 0, null));
        assertEquals(
                story.now,
                ((NodeOrder.Launch) story.orders.getFirst()).job().run().started());
    }
}
