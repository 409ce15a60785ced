package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.nodes.Site.ONE_NODE;
import static sluice.core.nodes.Site.inventory;
import static sluice.core.nodes.Site.join;
import static sluice.core.nodes.Site.node;
import static sluice.core.nodes.Site.reason;
import static sluice.core.nodes.Site.script;
import static sluice.core.nodes.Site.unregistered;
import static sluice.core.nodes.Site.update;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.step.StopCause;

class UnreachableTest {
    private static final String CONF =
            "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES\n";

    private Story story;
    private JobId job;

    private void runOnTheFirstOfTwo(String settings) {
        story = unregistered(CONF + settings);
        join(story, "n1");
        join(story, "n2");
        job = story.submit(Story.spec(ONE_NODE, 10));
        story.notice(new Observation.Silent("n1"));
        story.orders.clear();
    }

    @Test
    void aShortCutCostsNothingAndTheLaunchThatWasMissedIsMadeAgain() {
        runOnTheFirstOfTwo("");
        assertFalse(node(story, "n1").takesJobs());
        story.hear(inventory("n1"));
        assertEquals(script(job, 0), ((NodeOrder.Launch) story.orders.getFirst()).key());
        assertTrue(node(story, "n1").takesJobs());
    }

    @Test
    void aJobThatFinishedDuringTheCutKeepsItsResultThoughItsLimitHasFallen() {
        runOnTheFirstOfTwo("");
        NodeReport.StepEnded exit = story.exitOf(job.toString(), 0);
        story.pass(Duration.ofMinutes(11));
        story.hear(new NodeReport.Inventory("n1", "boot", List.of(), List.of(exit)));
        assertEquals(JobState.COMPLETED, story.state(job));
    }

    @Test
    void aDeadNodesJobRunsElsewhereAndItsOldAttemptIsKilledBeforeTheNodeTakesAnother() {
        runOnTheFirstOfTwo("ReturnToService=1");
        story.notice(new Observation.Dead("n1"));
        assertEquals("Not responding", reason(story, "n1"));
        assertEquals(List.of("n2"), story.job(job).nodes());

        JobId next = story.submit(Story.spec(ONE_NODE));
        story.orders.clear();
        story.hear(inventory("n1", script(job, 0)));
        assertEquals(List.of(new NodeOrder.Stop("n1", script(job, 0), StopCause.ABANDONED)), story.orders);
        assertEquals(JobState.PENDING, story.state(next));

        story.hear(NodeReport.StepEnded.without("n1", script(job, 0), story.now, StopCause.ABANDONED));
        assertEquals(JobState.RUNNING, story.state(next));
        assertEquals(JobState.RUNNING, story.state(job));
    }

    /** On a connection that only stalled, the inventory may be older than a launch that is still on its way. */
    @Test
    void anInventoryThatLacksAnAbandonedStepIsNotTakenAtItsWord() {
        runOnTheFirstOfTwo("ReturnToService=1");
        story.notice(new Observation.Dead("n1"));
        story.orders.clear();
        story.hear(inventory("n1"));
        assertEquals(List.of(new NodeOrder.Stop("n1", script(job, 0), StopCause.ABANDONED)), story.orders);
        story.hear(inventory("n1"));
        assertFalse(node(story, "n1").takesJobs());
        story.hear(NodeReport.StepEnded.without("n1", script(job, 0), story.now, StopCause.ABANDONED));
        assertTrue(node(story, "n1").takesJobs());
    }

    @Test
    void byDefaultANodeThatDiedWaitsForItsAdministrator() {
        runOnTheFirstOfTwo("");
        story.notice(new Observation.Dead("n1"));
        story.hear(inventory("n1"));
        story.hear(NodeReport.StepEnded.without("n1", script(job, 0), story.now, StopCause.ABANDONED));
        assertTrue(node(story, "n1").isDown());
        update(story, "n1", Command.NodeChange.RESUME);
        assertTrue(node(story, "n1").takesJobs());
    }

    @Test
    void aDrainedNodeThatDiesLosesItsJobsAndComesBackDrained() {
        runOnTheFirstOfTwo("ReturnToService=2");
        update(story, "n1", Command.NodeChange.DRAIN);
        story.notice(new Observation.Dead("n1"));
        assertEquals(1, story.job(job).restarts());
        story.hear(inventory("n1"));
        assertEquals("by hand", reason(story, "n1"));
    }

    @Test
    void settingAnUnreachableNodeDownDoesNotWaitForIt() {
        runOnTheFirstOfTwo("ReturnToService=1");
        update(story, "n1", Command.NodeChange.DOWN);
        assertEquals(List.of("n2"), story.job(job).nodes());
        story.hear(inventory("n1"));
        assertTrue(node(story, "n1").isDown());
    }

    @Test
    void cancellingDoesNotWaitForASilentNodeButRequeueingDoes() {
        runOnTheFirstOfTwo("Epilog=/epilog");
        story.control(Story.ROOT, job.toString(), new Action.Requeue(false));
        assertEquals(JobState.COMPLETING, story.state(job));
        story.control(Story.ADA, job.toString(), new Action.Cancel(false));
        assertEquals(JobState.CANCELLED, story.state(job));
    }

    @Test
    void anEndIsNeverDatedAfterItWasHeardOf() {
        runOnTheFirstOfTwo("");
        story.hear(story.exitOf(job.toString(), 0).dated(story.now.plus(Duration.ofDays(1))));
        assertEquals(story.now, story.job(job).ending().at());
    }

    @Test
    void anUnhealthyNodeIsDrainedWithItsFirstReasonOnOneLine() {
        runOnTheFirstOfTwo("");
        story.hear(new NodeReport.Unhealthy("n2", "disk\nfull"));
        story.hear(new NodeReport.Unhealthy("n2", "later"));
        assertEquals("disk full", reason(story, "n2"));
    }
}
