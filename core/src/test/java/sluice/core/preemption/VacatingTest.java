package sluice.core.preemption;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.accounts.Office.caps;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.accounts.Office;
import sluice.core.explain.Diagnosing;
import sluice.model.account.Limit;
import sluice.model.command.Action;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.query.Shortage;
import sluice.model.resource.Resources;

/** What becomes of a preemptor's room while its victims have their grace time. */
class VacatingTest {
    private final Office office = Office.unconfigured(
            "DefMemPerCPU=100",
            "PreemptType=preempt/partition_prio",
            "PreemptMode=CANCEL",
            "PartitionName=low Nodes=n1 GraceTime=600",
            "PartitionName=high Nodes=n1 PriorityTier=5");
    private final Story story = office.story;

    @Test
    void aJobThatFitsBesideBothVictimAndPreemptorStarts() {
        office.submit("bob", job("low", 4, 60));
        office.submit("ada", job("high", 6, 60));
        assertEquals("RUNNING", office.status(office.submit("eve", job("low", 2, 60))));
    }

    @Test
    void whyKnowsOfTheRoomOfAPreemptorUnderALimit() {
        office.limitEverybody(caps(Limit.MAX_JOBS_PER_USER, "", 1));
        office.submit("bob", job("low", 4, 60));
        office.submit("ada", job("high", 8, 60));
        JobId brief = office.submit("eve", job("low", 1, 1));
        assertEquals("Resources", office.status(brief));
        assertEquals(
                Shortage.JOBS_AHEAD,
                Diagnosing.of(story.view(), story.job(brief), List.of(), story.now)
                        .shortage());
    }

    @Test
    void theLaterTasksOfAPreemptingArrayAreNotBookedFromNow() {
        office.submit("bob", job("low", 8, 60));
        office.submit("ada", job("high", 5, 60), "1-3");
        JobId small = office.submit("eve", job("low", 1, 1));
        assertEquals(story.now.plusSeconds(600), story.verdict(small).start());
    }

    @Test
    void aShortJobIsNotBackfilledIntoIt() {
        office.submit("bob", job("low", 4, 60));
        office.submit("ada", job("high", 8, 60));
        JobId brief = office.submit("eve", job("low", 1, 1));
        assertEquals(story.now.plusSeconds(600 + 3600), story.verdict(brief).start());
    }

    @Test
    void aShortPreemptorDoesNotCountOnAnothersVictim() {
        JobId old = office.submit("bob", job("low", 4, 60));
        office.submit("bob", job("low", 4, 60));
        office.submit("ada", job("high", 4, 60));
        assertFalse(story.job(old).isLeaving());
        office.submit("eve", job("high", 4, 1));
        assertTrue(story.job(old).isLeaving());
    }

    @Test
    void twoPreemptorsShareOneVictimAndLeaveTheRestOpen() {
        office.submit("bob", job("low", 6, 60));
        office.submit("ada", job("high", 4, 60));
        office.submit("ada", job("high", 3, 60));
        assertEquals("RUNNING", office.status(office.submit("eve", job("low", 1, 1))));
        assertEquals(JobState.PENDING, story.state(office.submit("eve", job("low", 1, 1))));
    }

    @Test
    void aPreemptorKeepsItsPartOfALimit() {
        office.limitEverybody(caps(Limit.MAX_JOBS_PER_USER, "", 1));
        JobId victim = office.submit("bob", job("low", 8, 60));
        JobId urgent = office.submit("ada", job("high", 8, 60));
        assertEquals("QOSMaxJobsPerUserLimit", office.status(office.submit("ada", job("main", 1, 60))));
        story.exit(victim, 0);
        assertEquals("RUNNING", office.status(urgent));
    }

    @Test
    void aPreemptorThatLosesItsRoomThreeTimesPausesForAMinute() {
        JobId victim = office.submit("bob", job("low", 8, 60));
        JobId unlucky = office.submit("ada", job("high", 8, 60).withNice(100));
        for (int round = 0; round < 3; round++) {
            assertTrue(story.job(victim).isLeaving());
            JobId ahead = office.submit("eve", job("high", 8, 60));
            story.exit(victim, 0);
            story.control(Story.ROOT, unlucky.toString(), new Action.PutOnHold(false));
            victim = office.submit("bob", job("low", 8, 60));
            story.exit(ahead, 0);
            story.control(Story.ROOT, unlucky.toString(), new Action.Release());
        }
        assertFalse(story.job(victim).isLeaving());
        story.pass(Duration.ofMinutes(1));
        assertTrue(story.job(victim).isLeaving());
    }

    private static JobSpec job(String partition, int cpus, int minutes) {
        return Story.spec(Resources.NONE.withCpusPerTask(cpus), minutes).withPartitions(List.of(partition));
    }
}
