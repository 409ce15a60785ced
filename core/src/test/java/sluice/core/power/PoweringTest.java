package sluice.core.power;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.core.nodes.Site.ONE_NODE;
import static sluice.core.nodes.Site.conf;
import static sluice.core.nodes.Site.join;
import static sluice.core.nodes.Site.node;
import static sluice.core.nodes.Site.reason;
import static sluice.core.nodes.Site.reconfigure;
import static sluice.core.nodes.Site.refusal;
import static sluice.core.nodes.Site.unregistered;
import static sluice.core.nodes.Site.update;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Timing;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.node.PowerOrder;
import sluice.model.node.PowerState.Request;
import sluice.model.node.PowerState.Stage;
import sluice.model.refusal.Code;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

class PoweringTest {
    private static final String CONF = """
            SuspendProgram=/off
            ResumeProgram=/on
            SuspendTime=100
            SuspendTimeout=10
            ResumeTimeout=50
            NodeName=n[1-3] CPUs=4 RealMemory=8000
            PartitionName=main Nodes=ALL Default=YES
            """;
    private static final String CLOUD = CONF.replace("RealMemory=8000", "RealMemory=8000 State=CLOUD");

    private Story story = new Story(conf(CONF));

    private void pass(int seconds) {
        story.pass(Duration.ofSeconds(seconds));
    }

    private List<Stage> stages() {
        return story.view().cluster().nodes().stream()
                .map(node -> node.status().power().stage())
                .toList();
    }

    /** Lets the programs that were ordered end, and says which they were. */
    private String runPrograms(boolean succeed) {
        List<PowerOrder> due = List.copyOf(story.powerOrders);
        story.powerOrders.clear();
        due.forEach(order -> story.notice(new Observation.PowerProgramEnded(order, succeed)));
        return due.stream()
                .map(order -> order.kind() + " " + HostList.fold(order.nodes()))
                .collect(Collectors.joining(", "));
    }

    private void ask(String node, Request request, boolean force) {
        story.execute(Story.ROOT, new Command.PowerNodes(List.of(node), request, force));
    }

    @Test
    void idleNodesSleepAndAJobsClockStartsWhenItsNodeIsBack() {
        pass(99);
        assertEquals("", runPrograms(true));
        pass(1);
        assertEquals("SUSPEND n[1-3]", runPrograms(true));
        JobId job = story.submit(
                Story.spec(ONE_NODE).withTiming(Timing.NONE.limitedTo(new TimeLimit(Duration.ofSeconds(20)))));
        assertEquals(JobState.PENDING, story.state(job));

        pass(10);
        pass(40);
        assertEquals(JobState.CONFIGURING, story.state(job));
        assertEquals(List.of(), story.orders);
        assertEquals("RESUME n1", runPrograms(true));
        assertEquals(List.of(Stage.ON, Stage.OFF, Stage.OFF), stages());
        assertEquals(story.now.plusSeconds(20), ((NodeOrder.Launch) story.orders.getFirst()).deadline());
    }

    @Test
    void aNodeThatIsAwakeIsPreferred() {
        story = new Story(conf(CLOUD));
        ask("n3", Request.UP, false);
        assertEquals("RESUME n3", runPrograms(true));
        assertEquals(
                List.of("n3"), story.job(story.submit(Story.spec(ONE_NODE))).nodes());
    }

    @Test
    void aNodeThatIsNotUpInTimeIsDownAndItsJobTriesAnother() {
        story = new Story(conf(CLOUD));
        JobId job = story.submit(Story.spec(ONE_NODE));
        runPrograms(false);
        pass(50);
        assertEquals("ResumeTimeout reached", reason(story, "n1"));
        assertEquals("RESUME_FAIL n1, RESUME n2", runPrograms(true));
        assertEquals(JobState.RUNNING, story.state(job));
    }

    @Test
    void aMemberIsUpWhenItRegistersAndItsNewBootCostsTheJobNothing() {
        story = unregistered(CLOUD);
        JobId first = story.submit(Story.spec(ONE_NODE));
        runPrograms(true);
        assertEquals(JobState.CONFIGURING, story.state(first));
        join(story, "n1");
        story.exit(first, 0);
        ask("n1", Request.DOWN, false);
        runPrograms(true);
        pass(10);

        JobId second = story.submit(Story.spec(ONE_NODE));
        assertEquals("RESUME n1", runPrograms(true));
        assertEquals(JobState.CONFIGURING, story.state(second));
        story.hear(new NodeReport.Inventory("n1", "second boot", List.of(), List.of()));
        assertEquals(JobState.RUNNING, story.state(second));
        assertEquals(0, story.job(second).restarts());
    }

    @Test
    void aRestartRunsAnUnfinishedProgramAgainAndGivesTheNodeItsWholeTime() {
        story = new Story(conf(CLOUD));
        JobId job = story.submit(Story.spec(ONE_NODE));
        story.powerOrders.clear();
        story.now = story.now.plusSeconds(1000);
        story.restart(conf(CLOUD));
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), List.of()));
        assertEquals(JobState.CONFIGURING, story.state(job));
        assertEquals("RESUME n1", runPrograms(true));
        assertEquals(JobState.RUNNING, story.state(job));
    }

    @Test
    void theRatesHoldNodesBackForAMinute() {
        story = new Story(conf(CONF + "SuspendRate=2\nResumeRate=1\nResumeTimeout=500"));
        pass(100);
        assertEquals("SUSPEND n[1-2]", runPrograms(true));
        pass(60);
        assertEquals("SUSPEND n3", runPrograms(true));
        pass(10);
        JobId job = story.submit(Story.spec(Story.wholeNodes(2)));
        assertEquals("RESUME n1", runPrograms(true));
        assertEquals(JobState.CONFIGURING, story.state(job));
        pass(60);
        assertEquals("RESUME n2", runPrograms(true));
        assertEquals(JobState.RUNNING, story.state(job));
    }

    @Test
    void whatIsExcludedStaysOn() {
        Map.of(
                        "SuspendExcNodes=n[1-3]:1", "SUSPEND n[1,3]",
                        "SuspendExcNodes=n1,n3", "SUSPEND n2",
                        "SuspendExcStates=drain", "SUSPEND n[2-3]",
                        "PartitionName=p Nodes=n2\nSuspendExcParts=p", "SUSPEND n[1,3]",
                        "PartitionName=p Nodes=n3 SuspendTime=INFINITE", "SUSPEND n[1-2]")
                .forEach((settings, expected) -> {
                    story = new Story(conf(CONF + settings));
                    update(story, "n1", Command.NodeChange.DRAIN);
                    pass(100);
                    assertEquals(expected, runPrograms(true), settings);
                });
    }

    @Test
    void aRequestToPowerDownWaitsForJobsUnlessForced() {
        JobId job = story.submit(Story.spec(Resources.NONE));
        ask("n1", Request.DOWN, false);
        assertTrue(node(story, "n1").takesJobs());
        ask("n1", Request.DOWN_ASAP, false);
        assertFalse(node(story, "n1").takesJobs());
        ask("n1", Request.DOWN_ASAP, true);
        assertEquals("", runPrograms(true));
        story.exit(job, 1);
        assertEquals("SUSPEND n1", runPrograms(true));
        assertEquals(List.of("n2"), story.job(job).nodes());
    }

    @Test
    void withoutTheProgramsEveryNodeIsOnAgain() {
        story = new Story(conf(CLOUD));
        JobId job = story.submit(Story.spec(ONE_NODE));
        reconfigure(story, CLOUD.replaceAll("\\w+Program=.*", ""));
        assertEquals(List.of(Stage.ON, Stage.ON, Stage.ON), stages());
        assertEquals(JobState.RUNNING, story.state(job));
        assertEquals(Code.INVALID_NODE_STATE, refusal(() -> ask("n1", Request.DOWN, false)));
    }
}
