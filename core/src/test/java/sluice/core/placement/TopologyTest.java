package sluice.core.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.Story.spec;
import static sluice.core.Story.wholeNodes;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.Topology;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.resource.Switches;

/** Four leaves of four nodes, a to d; a and b share a switch, as do c and d. */
class TopologyTest {
    private static final List<String> NODES = HostList.expand("a[1-4],b[1-4],c[1-4],d[1-4]");
    private static final List<Topology.Switch> SWITCHES = List.of(
            over("sa", 0, "a[1-4]"),
            over("sb", 0, "b[1-4]"),
            over("sc", 0, "c[1-4]"),
            over("sd", 0, "d[1-4]"),
            over("left", 1, "a[1-4],b[1-4]", "sa", "sb"),
            over("right", 1, "c[1-4],d[1-4]", "sc", "sd"),
            over("top", 2, String.join(",", NODES), "left", "right"));
    private static final ClusterConfig CONFIG = ClusterConfig.DEFAULTS
            .withNodes(
                    NODES.stream().map(name -> NodeConfig.local(name, 4, 1000)).toList())
            .withPartitions(List.of(Partition.named("main").withNodes(NODES).withIsDefault(true)))
            .withTopology(new Topology(SWITCHES));

    private static Topology.Switch over(String name, int level, String nodes, String... children) {
        return new Topology.Switch(name, level, HostList.expand(nodes), List.of(children));
    }

    /** With these nodes taken for an hour. */
    private static Story busy(String nodes) {
        var story = new Story(CONFIG);
        List<String> names = HostList.expand(nodes);
        story.submit(spec(wholeNodes(names.size()).withRequiredNodes(names), 60));
        return story;
    }

    private static String placed(String busy, Resources asked) {
        Story story = busy(busy);
        return HostList.fold(story.job(story.submit(spec(asked))).nodes());
    }

    private static Resources onOneSwitch(int nodes, Duration wait) {
        return wholeNodes(nodes).withSwitches(new Switches(1, wait));
    }

    @Test
    void aJobTakesTheFullestLeafThatHoldsIt() {
        assertEquals("c[2-4]", placed("a[1-2],c1", wholeNodes(3)));
        assertEquals("c[2-4]", placed("a[1-2],c1", Resources.NONE.withTasks(9)));
    }

    @Test
    void aLowerSwitchGoesBeforeFewerLeavesAndThenTheLastLeafIsTheSmallestThatWillDo() {
        assertEquals("c[2-4],d[3-4]", placed("b[1-4],c1,d[1-2]", wholeNodes(5)));
        assertEquals("a[1-4],d[3-4]", placed("b[1-4],c1,d[1-2]", wholeNodes(6)));
    }

    @Test
    void aRequiredNodeBringsItsLeaf() {
        assertEquals("d[1-2,4]", placed("a1", wholeNodes(3).withRequiredNodes(List.of("d4"))));
    }

    @Test
    void aRangeTakesAllThatItsSwitchesAllow() {
        Resources range = wholeNodes(2).withMaxNodes(6);
        assertEquals("a[2-3],b[1-4]", placed("a1", range));
        assertEquals("b[1-4]", placed("a1,c1,d1", range.withSwitches(new Switches(1, null))));
    }

    @Test
    void aJobHoldsOutForItsSwitchesNoLongerThanTheClusterAllows() {
        Story story = busy("a1,b1,c1,d1");
        JobId job = story.submit(spec(onOneSwitch(4, Duration.ofHours(2))));
        assertEquals(story.now.plusSeconds(300), story.verdict(job).start());
        assertEquals(story.now.plusSeconds(300), story.nextDue());
        story.pass(Duration.ofSeconds(299));
        assertEquals(JobState.PENDING, story.state(job));
        story.pass(Duration.ofSeconds(1));
        assertEquals("a[2-4],b2", HostList.fold(story.job(job).nodes()));
    }

    @Test
    void aLeafThatComesFreeInTimeIsKeptForIt() {
        Story story = busy("a1,b1,c1");
        JobId brief = story.submit(spec(wholeNodes(1).withRequiredNodes(List.of("d1")), 2));
        JobId job = story.submit(spec(onOneSwitch(4, null)));
        assertEquals(
                JobState.PENDING, story.state(story.submit(spec(wholeNodes(1).withRequiredNodes(List.of("d2")), 3))));
        story.exit(brief, 0);
        assertEquals("d[1-4]", HostList.fold(story.job(job).nodes()));
    }

    @Test
    void noJobSpansSwitchesThatNothingJoins() {
        var story = new Story(CONFIG.withTopology(new Topology(SWITCHES.subList(0, 6))));
        assertEquals(JobState.RUNNING, story.state(story.submit(spec(wholeNodes(8)))));
        assertThrows(Refused.class, () -> story.submit(spec(wholeNodes(9))));
    }
}
