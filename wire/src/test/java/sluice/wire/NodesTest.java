package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.wire.Checks.await;
import static sluice.wire.Checks.next;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import sluice.api.Nodes;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.text.Bytes;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Reports;
import sluice.wire.protocol.Request;

class NodesTest extends OnASite {
    private static final StepKey STEP = new StepKey(new JobId(1), 0, StepId.BATCH);
    private static final Nodes.Blobs NO_BLOBS = _ -> Bytes.EMPTY;

    private final FakeAgent agent = new FakeAgent("n1");

    @Test
    void aNodeGetsOnlyItsOwnLineAndOrdersAndAScriptCrossesOnce() {
        NodeConfig own = NodeConfig.local("n1", 2, 100);
        ClusterConfig config = ClusterConfig.DEFAULTS
                .withNodes(List.of(own, own.withName("head")))
                .withPartitions(List.of(Partition.named("main")));
        site.hub.configure(config);
        site.compute(agent);
        assertEquals(List.of(ClusterConfig.DEFAULTS.withNodes(List.of(own))), agent.configs);

        var script = new Blob(Bytes.of("#!/bin/sh\n"));
        var samples = new Samples(4);
        Job job = samples.of(Job.class).withScript(script.id()).withEnvironment(null);
        Step step = samples.of(Step.class).withKey(STEP).withSpec(null);
        var launch = new NodeOrder.Launch("n1", job, step, List.of(), null, "c", Duration.ZERO, Duration.ZERO);
        var fetched = new CopyOnWriteArrayList<BlobId>();
        site.hub.configure(config.withName("renamed"));
        for (int round = 0; round < 2; round++) {
            site.hub.deliver(List.of(launch, note("head")), id -> fetched.add(id) ? script.content() : null);
            FakeAgent.Delivery delivery = next(agent.deliveries);
            assertEquals("renamed", agent.configs.getLast().name());
            assertEquals(launch, delivery.order());
            assertEquals(script.content(), delivery.blobs().content(script.id()));
            assertEquals(note("head"), next(site.ownAgent.deliveries).order());
        }
        assertEquals(List.of(script.id()), fetched);
        await(() -> site.hub.vitals("n1").equals(Optional.of(FakeAgent.VITALS)));
    }

    @Test
    void afterAnOutageTheInventoryGoesFirstAndStandsInForEndsAndOrders() {
        site.asksForInventories = false;
        Uplink uplink = site.compute(agent);
        var first = assertInstanceOf(NodeReport.Inventory.class, next(site.reports));
        assertEquals(NodeConfig.local("detected", 2, 100).withName("n1"), first.hardware());
        site.stopHub();
        await(() -> uplink.trouble().isPresent());
        site.cable.cut();
        site.startHub();
        site.hub.deliver(List.of(note("n1")), NO_BLOBS);
        var unhealthy = new NodeReport.Unhealthy("n1", "disk");
        uplink.report(ended("n1"));
        uplink.report(unhealthy);
        site.cable.heal();
        assertInstanceOf(NodeReport.Inventory.class, next(site.reports));
        assertEquals(unhealthy, next(site.reports));
        uplink.report(ended("n1"));
        assertEquals(ended("n1"), next(site.reports));
        site.hub.deliver(List.of(new NodeOrder.Forget("n1", STEP)), NO_BLOBS);
        assertInstanceOf(NodeOrder.Forget.class, next(agent.deliveries).order());
    }

    @Test
    void aNodeThatWasGivenUpIsAskedForItsInventoryAtItsNextHeartbeat() {
        site.hurry();
        site.compute(agent);
        site.responding.clear();
        await(() -> site.responding.contains("n1"));
        assertEquals(List.of(), List.copyOf(site.losses));
    }

    @Test
    void aStuckNodeBlocksNoDeliveryAndIsDroppedWhenTooMuchWaits() {
        site.compute(agent);
        agent.working.acquireUninterruptibly();
        for (int order = 0; order < 200_000 && site.hub.isConnected("n1"); order++) {
            site.hub.deliver(List.of(note("n1")), NO_BLOBS);
        }
        assertFalse(site.hub.isConnected("n1"));
        site.responding.clear();
        agent.working.release();
        await(() -> site.responding.contains("n1"));
    }

    @Test
    void aMemberIsDroppedForAReportThatIsNotItsToMake() {
        var empty = new NodeReport.Inventory("n1", "boot", List.of(), List.of());
        assertDropped("n1", Member.Role.COMPUTE, new Reports(site.epoch, List.of(empty, ended("n2"))));
        var hiding = new NodeReport.Inventory("n1", "boot", List.of(), List.of(ended("n2")));
        assertDropped("n1", Member.Role.COMPUTE, new Reports(site.epoch, List.of(hiding)));
        assertDropped("n1", Member.Role.COMPUTE, new Reports(site.epoch, List.of(ended("n1"))));
        assertDropped("n1", Member.Role.COMPUTE, new Reports(site.epoch - 1, List.of(empty)));
        var login = new NodeReport.Inventory("l1", "boot", List.of(), List.of());
        assertDropped("l1", Member.Role.LOGIN, new Reports(site.epoch, List.of(login)));
        assertEquals(List.of(), List.copyOf(site.reports));
    }

    private void assertDropped(String name, Member.Role role, Reports reports) {
        Connection connection = site.byHand(name, role, site.hub.endpoint());
        Pipe parcels = connection.open();
        parcels.send(Messages.REQUEST, new Request.Follow(new Endpoint("", 1)));
        parcels.awaitAnswer(Messages.PARCEL, Messages.MAX_RESULT_BYTES);
        Pipe pipe = connection.open();
        assertThrows(LinkLost.class, () -> {
            pipe.send(Messages.REQUEST, new Request.Report());
            pipe.send(Messages.REPORTS, reports);
            pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        });
        await(connection::isClosed);
    }

    private static NodeOrder note(String node) {
        return new NodeOrder.Note(node, STEP, "a note that takes up some room on its way");
    }

    private static NodeReport.StepEnded ended(String node) {
        return NodeReport.StepEnded.without(node, STEP, Instant.EPOCH, StopCause.LOST);
    }
}
