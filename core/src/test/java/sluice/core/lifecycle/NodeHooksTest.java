package sluice.core.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.Story.ADA;
import static sluice.core.Story.spec;
import static sluice.core.Story.wholeNodes;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.config.Hooks;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

class NodeHooksTest {
    private static final Hooks BOTH = Hooks.NONE.withPrologs(List.of("/p")).withEpilogs(List.of("/e"));

    private Story story = new Story(Story.CONFIG.withHooks(BOTH));

    private List<String> launches() {
        return story.orders.stream()
                .filter(NodeOrder.Launch.class::isInstance)
                .map(order -> order.key() + "@" + order.node())
                .toList();
    }

    private void end(JobId job, StepId step, String node, int code, StopCause cause) {
        var key = new StepKey(job, story.job(job).restarts(), step);
        story.hear(new NodeReport.StepEnded(node, key, story.now, new ExitStatus(code, 0), Usage.NONE, cause, null));
    }

    private void succeed(JobId job, StepId step, String... nodes) {
        for (String node : nodes) end(job, step, node, 0, null);
    }

    private String drainReason(String node) {
        NodeStatus.Outage outage = story.view().cluster().node(node).status().outage();
        return outage == null ? null : outage.reason();
    }

    @Test
    void theScriptWaitsForEveryPrologAndTheNextJobForEveryEpilog() {
        JobId job = story.submit(spec(wholeNodes(2)));
        JobId next = story.submit(spec(wholeNodes(3)));
        succeed(job, StepId.PROLOG, "n1");
        assertEquals(List.of("1.prolog@n1", "1.prolog@n2"), launches());
        assertEquals(Reason.PROLOG, story.verdict(job).reason());
        succeed(job, StepId.PROLOG, "n2");
        story.exit(job, 3);
        succeed(job, StepId.EPILOG, "n2");
        assertEquals(List.of("1.prolog@n1", "1.prolog@n2", "1.batch@n1", "1.epilog@n1", "1.epilog@n2"), launches());
        assertEquals(JobState.COMPLETING, story.state(job));
        assertEquals(JobState.PENDING, story.state(next));
        succeed(job, StepId.EPILOG, "n1");
        assertEquals(new ExitStatus(3, 0), story.job(job).ending().exit());
        assertEquals(JobState.FAILED, story.state(job));
        assertEquals(JobState.RUNNING, story.state(next));
    }

    @Test
    void aFailedPrologDrainsItsNodeAndRequeuesTheJobHeld() {
        JobId job = story.submit(spec(wholeNodes(2)));
        end(job, StepId.PROLOG, "n2", 7, null);
        assertEquals("Prolog error: exit status 7, for job 1", drainReason("n2"));
        succeed(job, StepId.PROLOG, "n1");
        succeed(job, StepId.EPILOG, "n1", "n2");
        assertNull(drainReason("n1"));
        assertEquals(Hold.REQUEUE, story.job(job).hold());
        assertFalse(launches().contains("1.batch@n1"));
    }

    @Test
    void withoutTheHoldTheJobMovesToAnotherNode() {
        story = new Story(Story.CONFIG.withHooks(BOTH.withEpilogs(List.of()).withHoldAfterPrologFailure(false)));
        JobId job = story.submit(spec(wholeNodes(1)));
        end(job, StepId.PROLOG, "n1", 0, StopCause.TIME_LIMIT);
        assertEquals("Prolog error: timed out, for job 1", drainReason("n1"));
        assertEquals(List.of("1.prolog@n1", "1.prolog@n2"), launches());
    }

    @Test
    void aJobThatMayNotRunAgainFailsWithTheCause() {
        JobId job = story.submit(spec(wholeNodes(1)).withRequeue(false));
        end(job, StepId.PROLOG, "n1", 1, null);
        succeed(job, StepId.EPILOG, "n1");
        assertEquals(JobState.FAILED, story.state(job));
        assertEquals(
                "The Prolog failed on n1: exit status 1.",
                story.job(job).ending().cause());
    }

    @Test
    void aFailedEpilogDrainsItsNodeAndLeavesTheJobItsResult() {
        JobId job = story.submit(spec(wholeNodes(1)));
        succeed(job, StepId.PROLOG, "n1");
        story.exit(job, 0);
        end(job, StepId.EPILOG, "n1", 2, null);
        assertEquals(JobState.COMPLETED, story.state(job));
        assertEquals("Epilog error: exit status 2, for job 1", drainReason("n1"));
    }

    @Test
    void aStepThatOutlivesSigkillDrainsItsNodeBeforeTheNextJobCanHaveIt() {
        story = new Story();
        JobId job = story.submit(spec(wholeNodes(3)));
        JobId next = story.submit(spec(wholeNodes(3)));
        story.control(ADA, "1", new Action.Cancel(true));
        var key = new StepKey(job, 0, StepId.BATCH);
        story.hear(new NodeReport.StepEnded(
                "n1", key, story.now, new ExitStatus(0, 9), Usage.NONE, StopCause.KILLED, null, null, true));
        assertEquals("Kill task failed, for step 1.batch", drainReason("n1"));
        assertEquals(List.of(JobState.CANCELLED, JobState.PENDING), List.of(story.state(job), story.state(next)));
    }

    @Test
    void aUserCanNeitherStopNorSignalAHook() {
        JobId job = story.submit(spec(wholeNodes(1)));
        story.control(ADA, "1", new Action.Signal(9, Action.Signal.Scope.EVERYTHING));
        story.control(ADA, "1", new Action.Cancel(true));
        succeed(job, StepId.PROLOG, "n1");
        story.control(ADA, "1", new Action.Cancel(true));
        assertEquals(JobState.COMPLETING, story.state(job));
        succeed(job, StepId.EPILOG, "n1");
        assertEquals(JobState.CANCELLED, story.state(job));
        assertEquals(List.of("1.prolog@n1", "1.epilog@n1"), launches());
        assertTrue(story.orders.stream()
                .allMatch(order -> order instanceof NodeOrder.Launch || order instanceof NodeOrder.Forget));
    }

    @Test
    void aRestartedControllerWaitsForTheEpilogThatIsUnderWay() {
        JobId job = story.submit(spec(wholeNodes(1)));
        succeed(job, StepId.PROLOG, "n1");
        story.exit(job, 0);
        story.restart(Story.CONFIG.withHooks(BOTH));
        var epilog = new StepKey(job, 0, StepId.EPILOG);
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(epilog), List.of()));
        assertEquals(List.of(), story.orders);
        succeed(job, StepId.EPILOG, "n1");
        assertEquals(JobState.COMPLETED, story.state(job));
    }

    @Test
    void aRebootDuringThePrologRequeuesTheJobAndDrainsNothing() {
        JobId job = story.submit(spec(wholeNodes(1)));
        story.hear(new NodeReport.Inventory("n1", "second boot", List.of(), List.of()));
        succeed(job, StepId.EPILOG, "n1");
        assertNull(drainReason("n1"));
        assertEquals(1, story.job(job).restarts());
        assertEquals(List.of("1.prolog@n1", "1.epilog@n1", "1.prolog@n1"), launches());
    }

    @Test
    void aNodeThatAJobGivesUpHasItsEpilogThen() {
        JobId job = story.submit(spec(wholeNodes(2)).withSurvivesNodeFailure(true));
        succeed(job, StepId.PROLOG, "n1", "n2");
        story.hear(new NodeReport.Inventory("n2", "second boot", List.of(), List.of()));
        assertEquals(List.of("n1", "n2"), story.job(job).nodes());
        succeed(job, StepId.EPILOG, "n2");
        assertEquals(List.of("n1"), story.job(job).nodes());
        story.exit(job, 0);
        succeed(job, StepId.EPILOG, "n1");
        assertEquals(JobState.COMPLETED, story.state(job));
        assertEquals(
                List.of("1.batch@n1", "1.epilog@n2", "1.epilog@n1"), launches().subList(2, 5));
    }
}
