package sluice.core.preemption;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.Story.ROOT;
import static sluice.model.job.JobState.COMPLETED;
import static sluice.model.job.JobState.COMPLETING;
import static sluice.model.job.JobState.PENDING;
import static sluice.model.job.JobState.PREEMPTED;
import static sluice.model.job.JobState.RUNNING;
import static sluice.model.job.JobState.SUSPENDED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.explain.Diagnosing;
import sluice.model.account.AccountRecords;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.config.SlurmConf;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.query.Diagnosis;
import sluice.model.query.Shortage;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Text;

class PreemptingTest {
    private static final String TIERS = """
            PreemptType=preempt/partition_prio
            PartitionName=low Nodes=ALL Default=YES %s
            PartitionName=high Nodes=ALL PriorityTier=5
            """;

    private Story story;

    @Test
    void onlyAsManyJobsGiveWayAsMustAndTheYoungestGoFirst() {
        start("PreemptMode=CANCEL\n" + TIERS.formatted(""));
        JobId old = submit("low", 2);
        story.pass(Duration.ofMinutes(1));
        JobId small = submit("low", 1);
        JobId young = submit("low", 1);
        JobId urgent = submit("high", 1);
        assertEquals(List.of(RUNNING, RUNNING, COMPLETING, PENDING), states(old, small, young, urgent));
        story.pass(Duration.ofSeconds(1));
        story.exit(young, 0);
        assertEquals(List.of(RUNNING, RUNNING, PREEMPTED, RUNNING), states(old, small, young, urgent));
    }

    @Test
    void smallJobsAreSparedIfALargeOneMustGoAnyway() {
        start("PreemptMode=CANCEL\n" + TIERS.formatted(""));
        JobId large = submit("low", 3);
        JobId small = submit("low", 1);
        submit("high", 3);
        assertEquals(List.of(COMPLETING, RUNNING), states(large, small));
    }

    @Test
    void nobodyIsDisturbedForAJobThatWouldStillNotFit() {
        start("PreemptMode=CANCEL\n" + TIERS.formatted(""));
        JobId peer = submit("high", 1);
        JobId low = submit("low", 3);
        JobId wide = submit("high", 4);
        assertEquals(List.of(RUNNING, RUNNING, PENDING), states(peer, low, wide));
    }

    @Test
    void aGraceTimeOutlastsARestartAndItsRoomIsKeptForTheJobThatAskedForIt() {
        start("PreemptMode=REQUEUE\n" + TIERS.formatted("GraceTime=60"));
        JobId first = submit("low", 2);
        JobId second = submit("low", 2);
        JobId urgent = submit("high", 4);
        JobId filler = submit("low", 1);
        assertEquals(story.now.plusSeconds(60), story.verdict(urgent).start());
        story.exit(first, 0);
        assertEquals(1, story.job(first).restarts());
        assertEquals(List.of(PENDING, RUNNING, PENDING, PENDING), states(first, second, urgent, filler));
        restart();
        story.pass(Duration.ofSeconds(59));
        assertEquals(RUNNING, story.state(second));
        story.pass(Duration.ofSeconds(1));
        story.exit(second, 0);
        assertEquals(List.of(PENDING, PENDING, RUNNING, PENDING), states(first, second, urgent, filler));
    }

    @Test
    void twoUrgentJobsEachGetTheirOwnVictimAtOnce() {
        start("PreemptMode=CANCEL\n" + TIERS.formatted("GraceTime=60"));
        List<JobId> low = List.of(submit("low", 1), submit("low", 1), submit("low", 2));
        submit("high", 2);
        submit("high", 1);
        assertEquals(
                List.of(false, true, true),
                low.stream().map(id -> story.job(id).graceEnds() != null).toList());
    }

    @Test
    void aJobIsSafeForPreemptExemptTime() {
        start("PreemptMode=CANCEL\nPreemptExemptTime=10\n" + TIERS.formatted(""));
        JobId low = submit("low", 4);
        submit("high", 4);
        story.pass(Duration.ofMinutes(9));
        assertEquals(RUNNING, story.state(low));
        story.pass(Duration.ofMinutes(1));
        assertEquals(COMPLETING, story.state(low));
    }

    @Test
    void aSuspendedJobKeepsItsCpusFromOthersAndGoesOnWithItsTimeIntact() {
        start("PreemptMode=SUSPEND,GANG\n" + TIERS.formatted(""));
        JobId low = submit("low", 4);
        JobId urgent = submit("high", 1);
        JobId next = submit("low", 1);
        restart();
        story.pass(Duration.ofMinutes(50));
        assertEquals(List.of(SUSPENDED, RUNNING, PENDING), states(low, urgent, next));
        story.exit(urgent, 0);
        assertEquals(List.of(RUNNING, PENDING), states(low, next));
        assertEquals(story.now.plus(Duration.ofHours(1)), story.job(low).limitFalls());
    }

    @Test
    void suspendingFreesNoMemory() {
        start("PreemptMode=SUSPEND,GANG\n" + TIERS.formatted(""));
        Resources big = Resources.NONE.withCpusPerTask(4).withMemory(new Memory(Memory.Scope.NODE, 5000));
        JobId low = story.submit(Story.spec(big, 60));
        JobId urgent = story.submit(Story.spec(big, 60).withPartitions(List.of("high")));
        assertEquals(List.of(RUNNING, PENDING), states(low, urgent));
    }

    @Test
    void aQosThatPreemptsGoesAheadOfTheJobsThatItRequeued() {
        start("PreemptType=preempt/qos\nPreemptMode=REQUEUE\nPartitionName=low Nodes=ALL Default=YES");
        save(Qos.named("urgent"));
        JobId plain = submit("low", 4);
        JobId waiting = submit("low", 4);
        JobId urgent = submitWith("urgent");
        assertEquals(RUNNING, story.state(plain));
        Qos before = story.view().cluster().ledger().directory().qos("urgent");
        story.execute(
                ROOT,
                new Command.EditAccounts(
                        AccountRecords.of(List.of(before)),
                        AccountRecords.of(List.of(before.withPreempt(List.of("normal")))),
                        List.of()));
        story.exit(plain, 0);
        assertEquals(List.of(PENDING, PENDING, RUNNING), states(plain, waiting, urgent));
    }

    @Test
    void jobsThatShareCpusTakeTurnsInOrderAndNoMoreAreLetInThanThePartitionSays() {
        start("PreemptMode=GANG\nSchedulerTimeSlice=10\nPartitionName=low Nodes=ALL Default=YES OverSubscribe=FORCE:3");
        JobId[] jobs = {submit("low", 4), submit("low", 4), submit("low", 4), submit("low", 4)};
        var turns = new ArrayList<Integer>();
        for (int slice = 0; slice < 6; slice++) {
            List<JobState> states = states(jobs);
            assertEquals(2, Collections.frequency(states, SUSPENDED));
            assertEquals(PENDING, states.getLast());
            turns.add(states.indexOf(RUNNING));
            story.pass(Duration.ofSeconds(10));
        }
        assertEquals(List.of(2, 0, 1, 2, 0, 1), turns);
    }

    @Test
    void aWideJobGetsItsTurnAmongNarrowOnes() {
        start("PreemptMode=GANG\nSchedulerTimeSlice=10\nPartitionName=low Nodes=ALL Default=YES OverSubscribe=FORCE:2");
        JobId[] jobs = {submit("low", 4), submit("low", 2), submit("low", 2)};
        assertEquals(List.of(SUSPENDED, RUNNING, RUNNING), states(jobs));
        story.pass(Duration.ofSeconds(10));
        assertEquals(List.of(RUNNING, SUSPENDED, SUSPENDED), states(jobs));
        story.exit(jobs[0], 0);
        assertEquals(List.of(COMPLETED, RUNNING, RUNNING), states(jobs));
    }

    @Test
    void withoutGangThoseWhoAskToShareRunSideBySide() {
        start("PartitionName=low Nodes=ALL Default=YES OverSubscribe=YES:2");
        JobSpec willing =
                Story.spec(Resources.NONE.withCpusPerTask(4).withSharing(Resources.Sharing.OVERSUBSCRIBE), 60);
        JobId[] jobs = {story.submit(willing), story.submit(willing), story.submit(willing), submit("low", 1)};
        assertEquals(List.of(RUNNING, RUNNING, PENDING, PENDING), states(jobs));
    }

    @Test
    void aJobThatWouldTakeItsRoomBackFirstIsNotRequeued() {
        start("PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nPartitionName=low Nodes=ALL Default=YES\n"
                + "PartitionName=mid Nodes=ALL PriorityTier=2\nPartitionName=high Nodes=ALL PriorityTier=3 MaxTime=1");
        JobId either =
                story.submit(Story.spec(Resources.NONE.withCpusPerTask(4), 60).withPartitions(List.of("low", "high")));
        JobId behind = submit("mid", 4);
        assertEquals(List.of(RUNNING, PENDING), states(either, behind));
    }

    @Test
    void aNewcomerWaitsForItsTurnIfTheJobOnItsCpusIsStillConfiguring() {
        start(
                "PreemptMode=GANG\nPrologSlurmctld=/bin/true\nPartitionName=low Nodes=ALL Default=YES OverSubscribe=FORCE:2");
        JobId[] jobs = {submit("low", 4), submit("low", 4)};
        for (JobId job : jobs) story.notice(new Observation.PrologEnded(job, 0, null));
        assertEquals(List.of(RUNNING, SUSPENDED), states(jobs));
    }

    @Test
    void aJobThatFitsBesideTheNextTurnKeepsRunning() {
        start("PreemptMode=GANG\nSchedulerTimeSlice=10\nPartitionName=low Nodes=ALL Default=YES OverSubscribe=FORCE:2");
        JobId small = submit("low", 1);
        submit("low", 3);
        submit("low", 3);
        for (int slice = 0; slice < 3; slice++) {
            story.pass(Duration.ofSeconds(10));
            assertEquals(RUNNING, story.state(small));
        }
    }

    @Test
    void turnsGoOnAfterTheClockIsSetBack() {
        start("PreemptMode=GANG\nSchedulerTimeSlice=10\nPartitionName=low Nodes=ALL Default=YES OverSubscribe=FORCE:2");
        submit("low", 4);
        submit("low", 4);
        story.pass(Duration.ofHours(-1));
        assertEquals(story.now.plusSeconds(10), story.nextDue());
    }

    @Test
    void aLaunchThatIsRepeatedDuringASuspensionHasNoDeadlineToMiss() {
        start("PreemptMode=SUSPEND,GANG\n" + TIERS.formatted(""));
        JobId low = submit("low", 4);
        submit("high", 4);
        story.orders.clear();
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), List.of()));
        var launch = (NodeOrder.Launch) story.orders.stream()
                .filter(order -> order.key().job().equals(low))
                .findFirst()
                .orElseThrow();
        assertNull(launch.deadline());
    }

    @Test
    void aJobThatMayNotWaitCanShareCpusOrSuspendOthers() {
        start("PreemptMode=SUSPEND,GANG\n" + TIERS.formatted("OverSubscribe=FORCE:2"));
        submit("low", 4);
        assertEquals(RUNNING, story.state(submitImmediate("low")));
        assertThrows(Refused.class, () -> submitImmediate("low"));
        assertEquals(RUNNING, story.state(submitImmediate("high")));
    }

    @Test
    void aJobThatCouldSuspendAnotherButForItsMemoryIsToldSo() {
        start("PreemptMode=SUSPEND,GANG\n" + TIERS.formatted(""));
        submit("low", 4);
        JobId big = story.submit(Story.spec(Resources.NONE.withMemory(new Memory(Memory.Scope.NODE, 8000)), 60)
                .withPartitions(List.of("high")));
        Diagnosis told = Diagnosing.of(story.view(), story.job(big), List.of(), story.now);
        assertEquals(Shortage.MEMORY, told.shortage());
        assertEquals(List.of("--mem=7600M"), told.alternatives().getFirst().options());
    }

    private JobId submitImmediate(String partition) {
        return story.submitImmediate(
                Story.spec(Resources.NONE.withCpusPerTask(4), 60).withPartitions(List.of(partition)));
    }

    private void start(String lines) {
        story = new Story(SlurmConf.parse(
                        "slurm.conf",
                        Text.encode("NodeName=n1 CPUs=4 RealMemory=8000\nDefMemPerCPU=100\n" + lines),
                        _ -> {
                            throw new AssertionError();
                        })
                .config());
    }

    private void restart() {
        List<StepKey> live = story.saved().steps().stream().map(Step::key).toList();
        story.restart(story.view().cluster().config());
        story.hear(new NodeReport.Inventory("n1", "first boot", live, List.of()));
    }

    private void save(Qos qos) {
        story.execute(ROOT, new Command.EditAccounts(AccountRecords.NONE, AccountRecords.of(List.of(qos)), List.of()));
    }

    private JobId submit(String partition, int cpus) {
        return story.submit(Story.spec(Resources.NONE.withCpusPerTask(cpus), 60).withPartitions(List.of(partition)));
    }

    private JobId submitWith(String qos) {
        return story.submit(Story.spec(Resources.NONE.withCpusPerTask(4), 60).withLabels(Labels.NONE.withQos(qos)));
    }

    private List<JobState> states(JobId... jobs) {
        return Arrays.stream(jobs).map(story::state).toList();
    }
}
