package sluice.core.nodes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.command.Command;
import sluice.model.config.Topology;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.node.Observation;
import sluice.model.node.PowerState;

class CablingTest {
    private static final String CONF = """
            NodeName=n[1-3] CPUs=4 RealMemory=8000
            NodeName=n4 NodeHostname=Four.example.org CPUs=4 RealMemory=8000
            PartitionName=main Nodes=ALL Default=YES
            """;
    private static final List<FabricView.Branch> TREE = List.of(
            new FabricView.Branch("left", List.of("n1", "n3"), List.of()),
            new FabricView.Branch("right", List.of("four", "n2"), List.of()),
            new FabricView.Branch("storage", List.of("nas"), List.of()),
            new FabricView.Branch("top", List.of(), List.of("left", "right", "storage")));
    private static final String DEAD = "InfiniBand link down: left port 1";

    private Story story = new Story(Site.conf(CONF));

    @Test
    void placementFollowsTheFabricUntilItIsNoLongerWatched() {
        feed(false, link(1, Link.State.UP));
        story.execute(Story.ROOT, new Command.Reconfigure(Site.conf(CONF), List.of()));
        assertEquals(
                new Topology.Switch("top", 1, List.of("n1", "n2", "n3", "n4"), List.of("left", "right")),
                story.view().cluster().config().topology().switches().getLast());
        assertEquals(
                List.of("n1", "n3"),
                story.job(story.submit(Story.spec(Story.wholeNodes(2)))).nodes());

        feed(false, link(1, Link.State.DOWN));
        story.execute(Story.ROOT, new Command.FeedFabric(null, false));
        assertEquals(Topology.FLAT, story.view().cluster().config().topology());
        assertNull(reason());
    }

    @Test
    void aDeadLinkDrainsItsNodeAcrossARestartUntilItReturns() {
        feed(false, link(1, Link.State.DOWN));
        story.restart(Site.conf(CONF));
        register();
        assertEquals(DEAD, reason());
        feed(false, link(1, Link.State.DEGRADED));
        assertNull(reason());
    }

    @Test
    void anAdministratorsDrainOutlastsTheLinkWhicheverCameFirst() {
        update(Command.NodeChange.DRAIN, "fan");
        feed(false, link(1, Link.State.DOWN));
        feed(false, link(1, Link.State.UP));
        assertEquals("fan", reason());

        update(Command.NodeChange.RESUME, null);
        feed(false, link(1, Link.State.DOWN));
        update(Command.NodeChange.DRAIN, DEAD);
        feed(false, link(1, Link.State.UP));
        assertEquals(DEAD, reason());
    }

    @Test
    void theEndOfAnotherOutageShowsTheDeadLinkAndOnlyASecondResumeOverridesIt() {
        update(Command.NodeChange.DRAIN, "fan");
        feed(false, link(1, Link.State.DOWN));
        update(Command.NodeChange.RESUME, null);
        assertEquals(DEAD, reason());

        update(Command.NodeChange.RESUME, null);
        feed(false, link(1, Link.State.DOWN));
        assertNull(reason());
        feed(false, link(1, Link.State.UP));
        feed(false, link(1, Link.State.DOWN));
        assertEquals(DEAD, reason());
    }

    @Test
    void aHostWithTwoLinksIsDrainedForBothOrIfAskedForEither() {
        feed(false, link(1, Link.State.DOWN), link(2, Link.State.UP));
        assertNull(reason());
        feed(true, link(1, Link.State.DOWN), link(2, Link.State.UP));
        assertEquals(DEAD, reason());
        feed(false, link(1, Link.State.DOWN), link(2, Link.State.CUT_OFF));
        assertEquals(DEAD + ", left is cut off", reason());
    }

    @Test
    void aNodeThatDiesOrFailsItsHealthCheckIsNotResumedByItsLink() {
        feed(false, link(1, Link.State.DOWN));
        story.hear(new NodeReport.Unhealthy("n1", "disk"));
        feed(false, link(1, Link.State.UP));
        assertEquals("disk", reason());

        update(Command.NodeChange.RESUME, null);
        feed(false, link(1, Link.State.DOWN));
        story.notice(new Observation.Dead("n1"));
        feed(false, link(1, Link.State.UP));
        assertEquals("Not responding", reason());
    }

    @Test
    void aNodeThatIsTurnedOffIsNotKeptFromBeingTurnedOn() {
        story = new Story(Site.conf("SuspendProgram=/bin/true\nResumeProgram=/bin/true\nSuspendTime=60\n" + CONF));
        feed(false, link(1, Link.State.DOWN));
        assertEquals(DEAD, reason());
        story.pass(Duration.ofMinutes(2));
        assertNotEquals(
                PowerState.Stage.ON,
                story.view().cluster().node("n1").status().power().stage());
        assertNull(reason());
    }

    private static Link link(int port, Link.State state) {
        return new Link(
                new Link.End("0x1", port, "left"), new Link.End("0x2", port, "n1"), Link.Kind.HOST, state, "4xHDR");
    }

    private void feed(boolean everyLinkCounts, Link... links) {
        story.execute(
                Story.ROOT,
                new Command.FeedFabric(new FabricView(List.of(), List.of(links), TREE, null), everyLinkCounts));
    }

    private void update(Command.NodeChange change, String reason) {
        story.execute(Story.ROOT, new Command.UpdateNodes(List.of("n1"), change, reason));
    }

    private void register() {
        story.hear(new NodeReport.Inventory("n1", "first boot", List.of(), List.of()));
    }

    private String reason() {
        NodeStatus.Outage outage = story.view().cluster().node("n1").status().outage();
        return outage == null ? null : outage.reason();
    }
}
