package sluice.core.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.core.Story.spec;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.state.Decision;
import sluice.model.command.Action;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.resource.Resources;
import sluice.model.signal.WarningSignal;
import sluice.model.time.TimeLimit;

class LifeCycleTest {
    private final Story story = new Story();

    private <T extends NodeOrder> long count(Class<T> kind) {
        return story.orders.stream().filter(kind::isInstance).count();
    }

    @Test
    void aJobKeepsItsResourcesUntilItsProcessesAreGone() {
        JobId first = story.submit(spec(Story.wholeNodes(3), 1));
        JobId second = story.submit(spec(Story.wholeNodes(3)));
        story.pass(Duration.ofMinutes(1));
        assertEquals(JobState.COMPLETING, story.state(first));
        assertEquals(JobState.PENDING, story.state(second));
        story.exit(first, 0);
        assertEquals(JobState.TIMEOUT, story.state(first));
        assertEquals(JobState.RUNNING, story.state(second));
    }

    @Test
    void aJobThatFinishedWhileTheDaemonWasDownDidNotTimeOut() {
        JobId job = story.submit(spec(Resources.NONE, 1));
        NodeReport.StepEnded exit = story.exitOf(job.toString(), 7);
        story.now = story.now.plus(Duration.ofHours(1));
        story.restart(Story.CONFIG);
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), List.of(exit)));
        assertEquals(
                Ending.exited(new ExitStatus(7, 0), exit.at()), story.job(job).ending());
    }

    @Test
    void aLostLaunchIsSentAgainUnlessTheNodeHasRebooted() {
        JobId job = story.submit(spec(Resources.NONE).withRequeue(false));
        story.restart(Story.CONFIG);
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), List.of()));
        assertEquals(1, count(NodeOrder.Launch.class));
        story.restart(Story.CONFIG);
        story.hear(new NodeReport.Inventory("n1", "second boot", List.of(), List.of()));
        assertEquals(0, count(NodeOrder.Launch.class));
        assertEquals(JobState.NODE_FAIL, story.state(job));
    }

    @Test
    void aJobOnANodeThatLeftTheConfigurationFailsAndIsNotRunAgain() {
        JobId job = story.submit(spec(Resources.NONE));
        story.restart(ClusterConfig.detected(NodeConfig.local("other", 1, 100)));
        assertEquals(JobState.NODE_FAIL, story.state(job));
    }

    @Test
    void aSuspensionDoesNotCountAgainstTheLimitAndTheWarningComesOnce() {
        JobSpec spec = spec(Resources.NONE, 2);
        JobId job = story.submit(spec.withTiming(spec.timing().withWarning(WarningSignal.parse("B:USR1@30"))));
        story.control(Story.ROOT, job.toString(), new Action.Suspend());
        story.pass(Duration.ofHours(1));
        story.control(Story.ROOT, job.toString(), new Action.Resume());
        story.pass(Duration.ofSeconds(89));
        assertEquals(0, count(NodeOrder.Signal.class));
        story.pass(Duration.ofSeconds(1));
        story.pass(Duration.ofSeconds(1));
        assertEquals(1, count(NodeOrder.Signal.class));
        assertEquals(Duration.ofSeconds(91), story.job(job).elapsed(story.now));
    }

    @Test
    void cancellingAJobOnItsWayBackToTheQueueEndsIt() {
        JobId job = story.submit(spec(Resources.NONE));
        story.control(Story.ADA, job.toString(), new Action.Requeue(false));
        story.control(Story.ADA, job.toString(), new Action.Cancel(false));
        story.exit(job, 0);
        assertEquals(JobState.CANCELLED, story.state(job));
    }

    @Test
    void onlyItsOwnerAndAdministratorsControlAJob() {
        String job = story.submit(spec(Resources.NONE, 5)).toString();
        var longer = new Action.Update(
                JobUpdateBuilder.builder().limit(new TimeLimit(6)).build());
        assertEquals(List.of(Code.ACCESS_DENIED), story.control(Story.BOB, job, new Action.Cancel(false)));
        assertEquals(List.of(Code.ACCESS_DENIED), story.control(Story.ADA, job, longer));
        assertEquals(List.of(), story.control(Story.ROOT, job, longer));
        assertEquals(story.now.plusSeconds(360), ((NodeOrder.Pace) story.orders.getLast()).deadline());
    }

    @Test
    void anArraySendsOneMailAtItsStartAndOneAtItsEnd() {
        JobId array = story.submit(spec(Resources.NONE).withMail(new Mail(Mail.parseTypes("ALL"), null)), "1-3", "");
        for (int task = 1; task <= 3; task++) story.exit(array + "_" + task, 0);
        assertEquals(
                List.of(Mail.Type.BEGIN, Mail.Type.END),
                story.letters.stream().map(Decision.Letter::type).toList());
    }

    @Test
    void tasksCancelledTogetherAreRequeuedOnceEachHoweverTheyAreNamed() {
        JobId array = story.submit(spec(Resources.NONE), "0-4", "afterany:" + story.submit(spec(Resources.NONE)));
        story.control(Story.ADA, array.toString(), new Action.Cancel(false));
        story.control(Story.ADA, array + "_1," + array + "_2," + array + "_1", new Action.Requeue(true));
        for (int task = 0; task <= 4; task++) {
            assertEquals(
                    List.of(task == 1 || task == 2 ? JobState.PENDING : JobState.CANCELLED),
                    story.records(array + "_" + task).stream().map(Job::state).toList());
        }
    }

    @Test
    void manyScatteredTasksAreCancelledTogetherAndRefusedEach() {
        JobId array = story.submit(spec(Story.wholeNodes(3)), "1-1000", "");
        String odd =
                IntStream.range(0, 500).mapToObj(i -> array + "_" + (2 * i + 1)).collect(Collectors.joining(","));
        assertEquals(
                500, story.control(Story.BOB, odd, new Action.Cancel(false)).size());
        assertEquals(List.of(), story.control(Story.ADA, odd, new Action.Cancel(false)));
        assertEquals(JobState.COMPLETING, story.state(array + "_1"));
        assertEquals(JobState.CANCELLED, story.state(array + "_999"));
        assertEquals(JobState.PENDING, story.state(array + "_998"));
        assertEquals(3, story.records(array).size());
    }

    @Test
    void manyScatteredTasksAreUpdatedTogether() {
        JobId array = story.submit(spec(Story.wholeNodes(3), 10), "1-1000", "");
        String even = IntStream.range(1, 500).mapToObj(i -> array + "_" + 2 * i).collect(Collectors.joining(","));
        var shorter = new Action.Update(
                JobUpdateBuilder.builder().limit(new TimeLimit(5)).build());
        assertEquals(List.of(), story.control(Story.ADA, even, shorter));
        assertEquals(new TimeLimit(5), story.job(array + "_998").spec().timing().limit());
        assertEquals(
                new TimeLimit(10), story.job(array + "_999").spec().timing().limit());
        assertEquals(3, story.records(array).size());
    }
}
