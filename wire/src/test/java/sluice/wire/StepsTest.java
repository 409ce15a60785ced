package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.api.StepAccess.Role.OWNER;
import static sluice.model.node.Member.Role.LOGIN;
import static sluice.wire.Checks.assertRefused;
import static sluice.wire.Checks.await;
import static sluice.wire.Checks.meanwhile;
import static sluice.wire.Checks.next;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.MpiChannel;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.model.array.IndexSet;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Stdio;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.Route;

class StepsTest extends OnASite {
    private static final StepKey KEY = new StepKey(new JobId(1), 0, new StepId(0));

    private final FakeAgent agent = new FakeAgent("n1");
    private final FakeStep step = new FakeStep();
    private Uplink node;
    private Cluster cluster;

    @BeforeEach
    void launch() {
        node = site.compute(agent);
        cluster = site.login("l1").session(Site.ADA, "id", () -> false);
        agent.steps.put(KEY, step);
        site.commit(KEY, "n1");
    }

    @Test
    void streamsGoFromAgentToAgentAndLoseNothingThroughRestartsOfEitherDaemon() {
        StepChannel channel = cluster.attach(KEY, "n1", OWNER, 0);
        print("a", "b");
        assertEquals("ab", read(channel) + read(channel));
        channel.acknowledge(1);
        site.stopHub();
        channel.input(0, Bytes.of("x"));
        print("c");
        assertEquals("c", read(channel));
        await(() -> step.acknowledged == 1);

        node.close();
        channel.resize(new Stdio.WindowSize(3, 4));
        channel.acknowledge(2);
        var typed = meanwhile(() -> {
            channel.input(1, Bytes.of("y"));
            return step.input();
        });
        var waiting = meanwhile(() -> read(channel));
        print("d");
        site.startHub();
        site.compute(agent);
        assertEquals("d", waiting.join());
        assertEquals("xy", typed.join());
        await(() -> step.acknowledged == 2 && new Stdio.WindowSize(3, 4).equals(step.size));
        step.end();
        assertInstanceOf(StepOutput.End.class, channel.read());
        await(() -> step.openChannels.get() == 0);
    }

    @Test
    void theControllersMachineIsAnAgentTooAndAnOwnerDisplacesItsOwnDeadConnection() {
        assertEquals(List.of("n1".hashCode()), site.hub.sample(KEY, "n1").pids());
        site.ownAgent.steps.put(KEY, step);
        site.commit(KEY, "head", "n1");
        assertEquals(
                List.of("head".hashCode(), "n1".hashCode()), cluster.sample(KEY).pids());
        StepChannel channel = cluster.attach(KEY, "head", OWNER, 0);
        print("a");
        assertEquals("a", read(channel));
        site.cable.cut();
        print("b");
        site.cable.heal();
        assertEquals("b", read(channel));
        await(() -> step.openChannels.get() == 1);
    }

    @Test
    void onlyTheControllerCanSayThatAStepUnknownToItsAgentIsOver() {
        agent.steps.clear();
        var lookUps = new AtomicInteger();
        site.methods.put("step", _ -> {
            lookUps.incrementAndGet();
            return Optional.of(site.steps.get(KEY));
        });
        StepChannel channel = cluster.attach(KEY, "n1", OWNER, 0);
        var first = meanwhile(() -> read(channel));
        await(() -> lookUps.get() > 1);
        print("late");
        agent.steps.put(KEY, step);
        assertEquals("late", first.join());
        node.close();
        site.commit(KEY);
        assertInstanceOf(StepOutput.End.class, channel.read());
    }

    @Test
    void aStepThatCannotBeReachedAtAllSaysWhyOnceAndKeepsTrying() {
        node.close();
        StepChannel channel = cluster.attach(KEY, "n1", OWNER, 0);
        site.skipped = Duration.ofMinutes(1);
        var notice = assertInstanceOf(StepOutput.Notice.class, channel.read());
        assertTrue(
                notice.line().contains("on n1 cannot be reached yet: Connection refused (127.0.0.1:"), notice.line());
        print("a");
        site.compute(agent);
        assertEquals("a", read(channel));
    }

    @Test
    void aStalledReaderStopsItsOwnOutputAndNothingElse() {
        var piece = new Bytes(new byte[10_000]);
        for (int i = 0; i < 300; i++) step.print(piece);
        StepChannel channel = cluster.attach(KEY, "n1", OWNER, 0);
        channel.read();
        await(() -> step.handedOut > 30);
        channel.input(0, Bytes.of("typed"));
        assertEquals("typed", step.input());
        assertEquals(1, cluster.sample(KEY).pids().size());
        assertTrue(step.handedOut < 100, "the agent ran ahead of the reader");
        for (int offset = 2; offset <= 300; offset++) {
            assertEquals(new StepOutput.Data(offset, 0, false, true, piece), channel.read());
        }
    }

    @Test
    void aCoordinatorHearsNothingTwiceAfterAnOutageAndAsksOpenQuestionsAgain() {
        var fence = new Fence(Protocol.PMI, IndexSet.of(0, 1), 0);
        var open = new ToNode.Question(Protocol.PMI, 1, 0, 1, Bytes.of("open"));
        var settled = new ToNode.Question(Protocol.PMI, 1, 0, 2, Bytes.of("settled"));
        MpiChannel channel = cluster.coordinate(KEY, "n1");
        for (FromNode message : List.of(
                new FromNode.Waiting(fence),
                new FromNode.Contribution(fence, Bytes.of("data")),
                new FromNode.RankEnded(0, ExitStatus.SUCCESS, FromNode.Standing.FINALIZED))) {
            step.say(message);
            assertEquals(message, channel.read());
        }
        channel.send(open);
        channel.send(settled);
        step.say(settled.answer(null));
        assertEquals(settled.answer(null), channel.read());
        step.heard.clear();

        node.close();
        step.say(new FromNode.Waiting(fence.after(1)));
        site.compute(agent);
        assertEquals(settled.answer(null), channel.read()); // Nodes take an answer twice.
        assertEquals(new FromNode.Waiting(fence.after(1)), channel.read());
        assertEquals(open, next(step.heard));
        assertTrue(step.heard.isEmpty());
        step.end();
        assertInstanceOf(FromNode.End.class, channel.read());
    }

    @Test
    void aCallerWhoMayNotReachAStepGetsNoGrant() {
        site.methods.put("checkMayReach", _ -> {
            throw new Refused(Code.ACCESS_DENIED, "Not yours.", "");
        });
        assertRefused(Code.ACCESS_DENIED, "Not yours", cluster.attach(KEY, "n1", OWNER, 0)::read);
        assertRefused(Code.ACCESS_DENIED, "Not yours", cluster.coordinate(KEY, "n1")::read);
        assertRefused(Code.ACCESS_DENIED, "Not yours", () -> cluster.sample(KEY));
        assertEquals(0, step.openChannels.get());
    }

    @Test
    void aGrantServesOneMachineForOneStepAndPurposeForAWhile() {
        Route.AtMember route = routeFor("l2");
        Grant grant = route.grant().grant();
        Connection own = site.byHand("l2", LOGIN, route.address());
        assertTrue(reach(own, route.grant()));
        Connection other = site.byHand("l3", LOGIN, route.address());
        assertRefused(Code.ACCESS_DENIED, "no such grant", () -> reach(other, route.grant()));
        var raised = new Grant(KEY, Grant.Purpose.OWN, grant.asker(), grant.epoch(), grant.expires());
        assertRefused(
                Code.ACCESS_DENIED,
                "no such grant",
                () -> reach(own, new Grant.Signed(raised, route.grant().signature())));
        site.stopHub();
        site.startHub();
        await(() -> site.responding.contains("n1"));
        assertFalse(reach(own, route.grant()), "a grant of an older epoch");
        site.skipped = Grant.LIFETIME.plusSeconds(1);
        assertRefused(Code.ACCESS_DENIED, "ended at", () -> reach(own, route.grant()));
    }

    @Test
    void anAgentCutsOffARevokedMachineAndRefusesALeaseThatHasRunOut() {
        Route.AtMember route = routeFor("l2");
        Connection live = site.byHand("l2", LOGIN, route.address());
        site.revoke("l2");
        await(live::isClosed);
        assertThrows(LinkLost.class, () -> site.byHand("l2", LOGIN, route.address()));

        site.skipped = Duration.ofDays(-2);
        site.join("l3", "l3", LOGIN, site.token());
        site.skipped = Duration.ZERO;
        assertThrows(LinkLost.class, () -> site.byHand("l3", LOGIN, route.address()));
    }

    private Route.AtMember routeFor(String member) {
        Pipe pipe = site.byHand(member, LOGIN, site.hub.endpoint()).open();
        var speaker = new Request.Speaker(Site.ADA, "id");
        pipe.send(Messages.REQUEST, new Request.FindRoute(speaker, KEY, "n1", Grant.Purpose.SAMPLE));
        return (Route.AtMember) pipe.awaitAnswer(Messages.ROUTE, Messages.MAX_SMALL_BYTES);
    }

    private static boolean reach(Connection agent, Grant.Signed grant) {
        try (Pipe pipe = agent.open()) {
            pipe.send(Messages.REQUEST, new Request.Reach(grant, "n1", 0));
            return pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        }
    }

    private void print(String... pieces) {
        for (String piece : pieces) step.print(Bytes.of(piece));
    }

    private static String read(StepChannel channel) {
        return assertInstanceOf(StepOutput.Data.class, channel.read()).bytes().text();
    }
}
