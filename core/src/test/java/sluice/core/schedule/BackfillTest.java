package sluice.core.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.Story.spec;
import static sluice.core.Story.wholeNodes;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.config.Scheduling;
import sluice.model.config.SlurmConf;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.job.Work;
import sluice.model.query.Shortage;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;

class BackfillTest {
    private static final Scheduling EASY = Scheduling.DEFAULTS.withPolicy(Scheduling.Policy.EASY);

    private static Story under(Scheduling scheduling) {
        return new Story(Story.CONFIG.withScheduling(scheduling));
    }

    private static Instant in(Story story, int minutes) {
        return story.now.plus(Duration.ofMinutes(minutes));
    }

    private static JobSpec licensed(int count, int minutes) {
        return spec(Resources.NONE.withLicences(List.of(new Licence("solver", count))), minutes);
    }

    /** The first waiting job needs two nodes and the second all three; a long job could take the third now. */
    private static JobState ofAJobThatWouldDelayOnlyTheSecond(Story story) {
        story.submit(spec(wholeNodes(2), 20));
        story.submit(spec(wholeNodes(2), 20));
        story.submit(spec(wholeNodes(3), 20));
        return story.state(story.submit(spec(Resources.NONE, 41)));
    }

    @Test
    void conservativeProtectsEveryJobDownToTheDepthAndEasyOnlyTheFirst() {
        assertEquals(JobState.PENDING, ofAJobThatWouldDelayOnlyTheSecond(new Story()));
        assertEquals(JobState.RUNNING, ofAJobThatWouldDelayOnlyTheSecond(under(EASY)));
        assertEquals(JobState.RUNNING, ofAJobThatWouldDelayOnlyTheSecond(under(Scheduling.DEFAULTS.withDepth(1))));
    }

    @Test
    void aJobBeyondTheWindowHasNoReservation() {
        Story story = under(Scheduling.DEFAULTS.withWindow(Duration.ofMinutes(30)));
        assertEquals(JobState.RUNNING, ofAJobThatWouldDelayOnlyTheSecond(story));
    }

    @Test
    void aJobThatNeverFitsOrIsThrottledUsesUpNoDepth() {
        Story story = under(Scheduling.DEFAULTS.withDepth(1));
        story.submit(spec(Resources.NONE, 20), "1-5%1", "");
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n3"), Command.NodeChange.DRAIN, "fan"));
        story.submit(spec(wholeNodes(3), 20));
        story.submit(spec(wholeNodes(2), 20));
        assertEquals(JobState.PENDING, story.state(story.submit(spec(Resources.NONE, 21))));
    }

    @Test
    void theLaterTasksOfAnArrayAndJobsOfAShapeAreProtectedToo() {
        for (boolean array : List.of(true, false)) {
            var story = new Story();
            story.submit(spec(wholeNodes(1), 10));
            story.submit(spec(wholeNodes(1), 20));
            story.submit(spec(Resources.NONE.withMemory(new Memory(Memory.Scope.NODE, 8000)), 30));
            JobSpec whole = spec(wholeNodes(1), 100);
            if (array) story.submit(whole, "1-3", "");
            for (int i = 0; !array && i < 3; i++) story.submit(whole);
            assertEquals(JobState.PENDING, story.state(story.submit(spec(Resources.NONE, 31))));
            assertEquals(JobState.RUNNING, story.state(story.submit(spec(Resources.NONE, 30))));
        }
    }

    @Test
    void aJobThatNeedsEveryLicenceIsNotOvertakenForEver() {
        var story = new Story();
        story.submit(licensed(1, 20));
        JobId greedy = story.submit(licensed(2, 20));
        assertEquals(new Verdict(greedy, Reason.LICENSES, in(story, 20), List.of("n1")), story.verdict(greedy));
        assertEquals(JobState.PENDING, story.state(story.submit(licensed(1, 21))));
        assertEquals(JobState.RUNNING, story.state(story.submit(licensed(1, 20))));
    }

    @Test
    void aJobOfAnotherPartitionYieldsExactlyTheNodesAndLicencesThatTheyShare() {
        var story = new Story(Story.CONFIG.withPartitions(List.of(
                Partition.named("main").withNodes(List.of("n1", "n2")).withIsDefault(true),
                Partition.named("part").withNodes(List.of("n2")),
                Partition.named("apart").withNodes(List.of("n3")))));
        story.submit(licensed(1, 20));
        story.submit(spec(wholeNodes(2).withLicences(List.of(new Licence("solver", 2))), 20));
        JobSpec plain = spec(Resources.NONE, 21);
        assertEquals(JobState.RUNNING, story.state(story.submit(plain.withPartitions(List.of("apart")))));
        assertEquals(JobState.PENDING, story.state(story.submit(licensed(1, 21).withPartitions(List.of("apart")))));
        assertEquals(JobState.PENDING, story.state(story.submit(plain.withPartitions(List.of("part")))));
    }

    @Test
    void memoryIsReservedAsCpusAre() {
        var story = new Story();
        Resources onN1 = Resources.NONE.withRequiredNodes(List.of("n1"));
        story.submit(spec(onN1.withMemory(new Memory(Memory.Scope.NODE, 4000)), 20));
        story.submit(spec(onN1.withMemory(new Memory(Memory.Scope.NODE, 7000)), 20));
        JobId tooBig = story.submit(spec(onN1.withMemory(new Memory(Memory.Scope.NODE, 1001)), 60));
        JobId beside = story.submit(spec(onN1.withMemory(new Memory(Memory.Scope.NODE, 1000)), 60));
        assertEquals(List.of(JobState.PENDING, JobState.RUNNING), List.of(story.state(tooBig), story.state(beside)));
    }

    @Test
    void aJobWithALeastLimitTakesTheWholeGap() {
        var story = new Story();
        story.submit(spec(wholeNodes(2), 20));
        story.submit(spec(wholeNodes(3), 20));
        JobSpec flexible = spec(Resources.NONE, 60);
        JobId job = story.submit(flexible.withTiming(flexible.timing().withLeastLimit(new TimeLimit(5))));
        assertEquals(new TimeLimit(20), story.job(job).spec().timing().limit());
    }

    @Test
    void withoutBackfillNothingPassesTheFirstJob() {
        var story = new Story(Story.CONFIG.withBackfill(false));
        story.submit(spec(wholeNodes(2), 20));
        JobId first = story.submit(spec(wholeNodes(2), 20));
        JobId brief = story.submit(spec(Resources.NONE, 1));
        assertEquals(JobState.PENDING, story.state(brief));
        story.control(Story.ADA, first.toString(), new Action.Cancel(false));
        assertEquals(JobState.RUNNING, story.state(brief));
    }

    @Test
    void theComponentsOfAHeterogeneousJobAreReservedForOneMoment() {
        var story = new Story();
        story.submit(spec(wholeNodes(2), 20));
        var one = new Command.Component(spec(wholeNodes(1), 5), null, Dependency.NONE, false);
        var two = new Command.Component(
                spec(wholeNodes(2), 5).withWork(new Work.Interactive(false)), null, Dependency.NONE, false);
        JobId leader = story.submitAll(one, two).id();
        assertEquals(in(story, 20), story.verdict(leader + "+0").start());
        assertEquals(in(story, 20), story.verdict(leader + "+1").start());
        assertEquals(JobState.PENDING, story.state(story.submit(spec(Resources.NONE, 21))));
    }

    @Test
    void jobsFarBeyondTheDepthHaveExpectedStartsUnderAnyPolicy() {
        for (ClusterConfig config : List.of(Story.CONFIG, Story.CONFIG.withScheduling(EASY))) {
            var story = new Story(config);
            story.submit(spec(wholeNodes(1), 10), "1-3000", "");
            JobId last = story.submit(spec(wholeNodes(3), 10));
            assertEquals(
                    new Verdict(last, Reason.PRIORITY, in(story, 10_000), List.of("n1", "n2", "n3")),
                    story.verdict(last));
            var component = new Command.Component(spec(Resources.NONE, 1), null, Dependency.NONE, false);
            assertEquals(
                    in(story, 10_010),
                    ((Reply.Forecast) story.execute(Story.BOB, new Command.Foresee(component))).start());
        }
    }

    @Test
    void anInquiryNamesWhatIsShortWhoIsInTheWayAndWhatWouldStart() {
        var story = new Story();
        JobId running = story.submit(spec(wholeNodes(2), 20));
        JobId wide = story.submit(spec(wholeNodes(3), 20));
        Job waiting = story.job(story.submit(spec(Resources.NONE, 21)));
        assertEquals(
                Shortage.CPUS, story.view().inquire(story.job(wide), story.now).shortage());
        Inquiry inquiry = story.view().inquire(waiting, story.now);
        assertEquals(Shortage.JOBS_AHEAD, inquiry.shortage());
        assertEquals(List.of(running, wide), inquiry.inTheWay());
        assertFalse(inquiry.wouldStartNow(List.of(waiting)));
        assertTrue(inquiry.wouldStartNow(List.of(waiting.withSpec(
                waiting.spec().withTiming(spec(Resources.NONE, 20).timing())))));
    }

    @Test
    void aQueueTooLongForOneTurnIsStillTriedToItsEndWhileItsFrontKeepsChanging() {
        Story story = under(EASY);
        story.submit(spec(wholeNodes(2), 100));
        JobId gate = story.submit(spec(wholeNodes(1), 100));
        Resources onN1 = Resources.NONE.withRequiredNodes(List.of("n1"));
        for (int minutes = 1; minutes <= 8_000; minutes++) story.submit(spec(onN1, minutes));
        JobId last = story.submit(spec(Resources.NONE, 5));
        story.exit(gate, 0);
        assertEquals(JobState.PENDING, story.state(last), "one turn was enough, so this test shows nothing");
        for (int round = 0; round < 8; round++) {
            story.now = story.now.plusSeconds(1);
            story.control(Story.ADA, Integer.toString(gate.value() + 1 + round), new Action.Cancel(false));
        }
        assertEquals(JobState.RUNNING, story.state(last));
        story.exit(last, 0);
        for (int round = 0; round < 100; round++) story.pass(Duration.ofMillis(20));
        assertEquals(story.job(1).limitFalls(), story.nextDue());
    }

    @Test
    void roomThatFreesWhileALongQueueIsBeingTriedGoesToItsFrontAtOnce() {
        var story = new Story(SlurmConf.parse("slurm.conf", Text.encode("""
                NodeName=n[1-400] CPUs=40
                NodeName=scrap[1-16] CPUs=1
                PartitionName=main Nodes=ALL Default=YES
                """), _ -> new byte[0])
                .config()
                .withScheduling(EASY));
        JobId gate = story.submit(spec(wholeNodes(400).withCpusPerTask(2), 100));
        Resources onEight = Resources.NONE.withMinNodes(8).withMaxNodes(8).withCpusPerTask(2);
        for (int minutes = 1; minutes <= 5_000; minutes++) story.submit(spec(onEight, minutes));
        story.control(Story.ADA, Integer.toString(gate.value() + 5_000), new Action.Cancel(false));
        assertTrue(story.nextDue().isBefore(in(story, 1)), "one turn was enough, so this test shows nothing");
        story.now = story.now.plusSeconds(1);
        story.exit(gate, 0);
        assertEquals(JobState.RUNNING, story.state(gate.value() + 1_000));
        assertEquals(JobState.PENDING, story.state(gate.value() + 1_001));
    }
}
