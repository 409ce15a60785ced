package sluice.core.responsive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.Story.spec;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.node.NodeReport;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.responsive.LongestWait;
import sluice.model.responsive.RecentRuns;
import sluice.model.size.Memory;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Text;

class ResponsiveTest {
    private static final int WEEK = 7 * 24 * 60;
    private static final JobSpec WIDE = spec(cpus(8), 60).withName("wide");
    private static final JobSpec BRIEF = spec(cpus(1), 2 * WEEK).withName("brief");

    @Test
    void aJobLikeOnesThatEndedSoonOvertakesAReservationThatEasyWouldKeep() {
        assertTrue(starts(blocked(config(""), WIDE), BRIEF));
        assertFalse(starts(blocked(config("SchedulerPolicy=easy"), WIDE), BRIEF));
    }

    @Test
    void anotherUsersBriefJobsSayNothingOfMine() {
        Story story = blocked(config(""), WIDE);
        var submit = new Command.Submit(
                List.of(new Command.Component(BRIEF, null, Dependency.NONE, false)), null, null, false);
        assertEquals(JobState.PENDING, story.state(((Reply.Submitted) story.execute(Story.BOB, submit)).id()));
    }

    @Test
    void aStreamOfBriefJobsStopsOvertakingBeforeTheFrontJobHasWaitedTheLongestWait() {
        var story = taught(config(""));
        JobId running = story.submit(BRIEF);
        JobId wide = story.submit(WIDE);
        int hours = 0;
        for (; story.state(wide) == JobState.PENDING; hours++) {
            assertTrue(hours < 80, "the longest wait was 100 hours");
            JobId next = story.submit(BRIEF);
            story.pass(Duration.ofHours(1));
            story.exit(running, 0);
            running = next;
        }
        assertTrue(hours > 20, "it was overtaken for " + hours + " hours");
    }

    @Test
    void whatItHasLearnedSurvivesARestart() {
        Story story = blocked(config(""), WIDE);
        List<StepKey> live = story.saved().steps().stream().map(Step::key).toList();
        story.restart(config(""));
        for (String node : List.of("n1", "n2")) {
            story.hear(new NodeReport.Inventory(node, "first boot", node.equals("n1") ? live : List.of(), List.of()));
        }
        assertTrue(starts(story, BRIEF));
    }

    @Test
    void whatItLearnsIsBoundedAndOnlyKeptUnderThisPolicy() {
        Story story = taught(config(""));
        waitFor(story, Duration.ofDays(10));
        assertEquals(
                RecentRuns.MAX_RUNS,
                Learning.recentRuns(story.view().cluster(), Story.ADA.user().uid())
                        .runs()
                        .size());
        double week = (double) LongestWait.MAX_WAIT.toSeconds();
        assertEquals(week, Learning.longestWaitSeconds(story.view().cluster(), "main", story.now));
        assertEquals(
                week / 2,
                Learning.longestWaitSeconds(story.view().cluster(), "main", story.now.plus(LongestWait.HALF_LIFE)));
        assertFalse(taught(config("SchedulerPolicy=easy"))
                .view()
                .cluster()
                .registry()
                .hasAny(RecentRuns.class));
    }

    @Test
    void nobodyOvertakesAHigherTierOrALowerNiceValue() {
        assertFalse(starts(blocked(config(""), WIDE.withPartitions(List.of("urgent"))), BRIEF));
        assertFalse(starts(blocked(config(""), WIDE), BRIEF.withNice(1)));
    }

    @Test
    void aJobWithoutALimitOvertakesOnlyAnotherWithout() {
        JobSpec open = spec(cpus(1)).withName("brief");
        assertFalse(starts(blocked(config(""), WIDE), open));
        assertTrue(starts(blocked(config(""), spec(cpus(8))), open));
    }

    @Test
    void aFarHigherPriorityIsNotOvertakenUnlessItComesFromAge() {
        String multifactor = "PriorityType=priority/multifactor\n";
        Story bySize = blocked(config(multifactor + "PriorityWeightJobSize=100000"), WIDE);
        Story byAge = blocked(config(multifactor + "PriorityWeightAge=100000"), WIDE);
        List.of(bySize, byAge).forEach(story -> story.pass(Duration.ofHours(35)));
        assertFalse(starts(bySize, BRIEF));
        assertTrue(starts(byAge, BRIEF));
    }

    @Test
    void anOldJobThatItsThrottleHoldsDoesNotEndOvertaking() {
        Story story = taught(config(""));
        story.submit(spec(cpus(1), WEEK), "1-2%1", "");
        story.pass(Duration.ofDays(5));
        story.submit(WIDE);
        assertTrue(starts(story, BRIEF));
    }

    @Test
    void gpusAndMemoryMakeAJobAsDearAsCpusDo() {
        Resources gpus = cpus(1).withGres(GresRequest.NONE.withPerNode(Gres.parseList("gpu:2")));
        Resources memory = cpus(1).withMemory(new Memory(Memory.Scope.NODE, 7000));
        for (Resources dear : List.of(gpus, memory)) {
            Story story = taught(config(""));
            story.submit(spec(cpus(6), 60));
            JobId last = story.submit(spec(cpus(2), 60));
            JobId first = story.submit(spec(dear, 30));
            JobId second = story.submit(spec(cpus(2), 30));
            story.exit(last, 0);
            assertEquals(List.of(JobState.PENDING, JobState.RUNNING), List.of(story.state(first), story.state(second)));
        }
    }

    private static boolean starts(Story story, JobSpec spec) {
        return story.state(story.submit(spec)) == JobState.RUNNING;
    }

    /** One CPU is taken for a week, and {@code front} waits for it. */
    private static Story blocked(ClusterConfig config, JobSpec front) {
        Story story = taught(config);
        story.submit(spec(cpus(1), WEEK));
        assertFalse(starts(story, front));
        return story;
    }

    /** An idle cluster on which a job has waited 100 hours, and Ada's brief jobs have each run for 5 s. */
    private static Story taught(ClusterConfig config) {
        var story = new Story(config);
        waitFor(story, Duration.ofHours(100));
        for (int i = 0; i < RecentRuns.MAX_RUNS; i++) {
            JobId job = story.submit(BRIEF);
            story.pass(Duration.ofSeconds(5));
            story.exit(job, 0);
        }
        return story;
    }

    private static void waitFor(Story story, Duration wait) {
        JobId first = story.submit(spec(cpus(8)));
        JobId second = story.submit(spec(cpus(8)));
        story.pass(wait);
        story.exit(first, 0);
        story.exit(second, 0);
    }

    private static Resources cpus(int count) {
        return Resources.NONE.withTasks(count);
    }

    private static ClusterConfig config(String more) {
        String policy = more.contains("SchedulerPolicy") ? "" : "SchedulerPolicy=responsive\n";
        return SlurmConf.parse("slurm.conf", Text.encode(policy + more + """

                        GresTypes=gpu
                        DefMemPerCPU=100
                        NodeName=n[1-2] CPUs=4 RealMemory=8000 Gres=gpu:2
                        PartitionName=main Nodes=ALL Default=YES
                        PartitionName=urgent Nodes=ALL PriorityTier=2
                        """), _ -> new byte[0])
                .config();
    }
}
