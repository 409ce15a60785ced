package sluice.core.accounts;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.config.Hooks;
import sluice.model.dependency.Dependency;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Work;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.resource.Resources;

/** A job is charged for the time that its record shows, however its news arrives. */
class ChargingTest {
    private static final String[] NO_DECAY = {"PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=YEARLY"};

    private Office office = Office.unconfigured(NO_DECAY);

    @Test
    void theWaitForThePrologIsFreeEvenForAComponentThatIsReadyFirst() {
        office = new Office(office.config.withHooks(Hooks.NONE.withControllerPrologs(List.of("/prolog"))));
        JobId leader = office.submitAll(
                        "ada",
                        new Command.Component(Office.cpus(1), null, Dependency.NONE, false),
                        new Command.Component(
                                Office.cpus(1).withWork(new Work.Interactive(false)), null, Dependency.NONE, false))
                .id();
        for (int offset = 0; offset < 2; offset++) {
            pass(100);
            office.story.notice(new Observation.PrologEnded(new JobId(leader.value() + offset), 0, null));
        }
        pass(10);
        office.story.exit(leader, 0);
        assertEquals(20, office.usage("root", ""), 1e-3);
    }

    @Test
    void aJobThatHadEndedBeforeItsLimitWasNoticedPaysOnlyUntilItsEnd() {
        JobId job = office.submit("ada", Story.spec(Resources.NONE, 60));
        pass(10);
        NodeReport.StepEnded late = office.story.exitOf(job.toString(), 0);
        pass(3600);
        office.story.hear(late);
        assertEquals(JobState.COMPLETED, office.story.state(job));
        assertRanFor(10, job);
    }

    @Test
    void cancellingAJobOnItsWayBackToTheQueueDoesNotMoveItsEnd() {
        JobId job = office.submit("ada", Office.cpus(1));
        pass(10);
        control(job, new Action.Requeue(false));
        pass(20);
        control(job, new Action.Cancel(false));
        office.story.exit(job, 0);
        assertRanFor(10, job);
    }

    @Test
    void anEndThatCrossesASuspensionLeavesNoNegativeTime() {
        JobId job = office.submit("ada", Office.cpus(1));
        pass(10);
        NodeReport.StepEnded late = office.story.exitOf(job.toString(), 0);
        pass(5);
        control(job, new Action.Suspend());
        office.story.hear(late);
        assertEquals(Duration.ZERO, office.story.job(job).run().suspendedFor());
        assertRanFor(15, job);
    }

    @Test
    void aClockThatIsSetBackLeavesNoNegativeTime() {
        JobId job = office.submit("ada", Office.cpus(1));
        control(job, new Action.Suspend());
        pass(-100);
        control(job, new Action.Resume());
        office.story.exit(job, 0);
        assertEquals(Duration.ZERO, office.story.job(job).run().suspendedFor());
        assertEquals(
                office.story.job(job).run().started(),
                office.story.job(job).ending().at());
    }

    private void assertRanFor(int seconds, JobId job) {
        assertEquals(Duration.ofSeconds(seconds), office.story.job(job).elapsed(office.story.now));
        assertEquals(seconds, office.usage("root", ""), 1e-3);
    }

    private void control(JobId job, Action action) {
        assertEquals(List.of(), office.story.control(Story.ROOT, job.toString(), action));
    }

    private void pass(int seconds) {
        office.story.pass(Duration.ofSeconds(seconds));
    }
}
