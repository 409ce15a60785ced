package sluice.fabric.manage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Packet;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.testing.Logged;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.MemoryTransport;
import sluice.model.refusal.Refused;

@Timeout(150)
class MasterTest {
    private static final Fabric TREE = Fabrics.fatTree(3, 2, 2);
    private static final Port.End FIRST = new Port.End(1, 1);
    private static final Port.End SECOND = new Port.End(4, 1);
    private static final Port.End HOST = new Port.End(7, 1);
    private static final Settings TRAPS_ONLY = Managed.settings(Duration.ofDays(1), 0, false);
    private static final Duration OFTEN = Duration.ofMillis(30);

    private final MemoryFabric fabric = new MemoryFabric(TREE);

    @RegisterExtension
    final Logged logged = new Logged();

    @Test
    void aTrapLeadsToNewRoutesAndNothingElseIsRewritten() {
        try (var manager = new Managed(fabric, FIRST, TRAPS_ONLY)) {
            manager.await("up", fabric::isUp);
            fabric.takeSets();
            var uplink = new Port.End(0, 3);
            fabric.setLink(uplink, false);
            manager.await("rerouted", fabric::isUp);
            Set<Integer> written =
                    fabric.takeSets().stream().map(Mad::attribute).collect(Collectors.toSet());
            assertTrue(
                    Set.of(Smp.UNICAST_TABLE, Smp.MULTICAST_TABLE, Smp.SWITCH_INFO)
                            .containsAll(written),
                    written::toString);
            fabric.setLink(uplink, true);
            manager.await("the cable is used again", fabric::isUp);
        }
    }

    @Test
    void theTimerFindsASwitchThatRestartedWithoutATrap() {
        fabric.loseTraps();
        try (var manager = new Managed(fabric, FIRST, Managed.settings(OFTEN, 0, false))) {
            manager.await("up", fabric::isUp);
            int lid = fabric.node(6).port(0).lid();
            fabric.setPower(6, true);
            manager.await("up again", fabric::isUp);
            assertEquals(lid, fabric.node(6).port(0).lid());
        }
    }

    @Test
    void tablesThatAnotherHasChangedAreFoundAndPutRight() {
        try (var manager = new Managed(fabric, FIRST, Managed.settings(OFTEN, 0, false))) {
            manager.await("up", fabric::isUp);
            int lid = fabric.info(HOST).lid();
            fabric.node(6).block(Smp.UNICAST_TABLE, 0)[lid] = (byte) ForwardingTables.NO_PORT;
            fabric.node(6).block(Smp.MULTICAST_TABLE, 0)[1] = 1;
            fabric.node(HOST.device()).block(Smp.PARTITION_TABLE, 1)[0] = 0x7F;
            manager.await("the route is put right", fabric::isUp);
            manager.await("the group is put right", () -> fabric.node(6).block(Smp.MULTICAST_TABLE, 0)[1] == 0);
            manager.await(
                    "the key is put right",
                    () -> fabric.node(HOST.device()).block(Smp.PARTITION_TABLE, 1)[0] == (byte) 0xFF);
        }
    }

    @Test
    void aNodeThatWasSilentIsTakenInWhenItAnswers() {
        fabric.setMute(HOST.device(), true);
        try (var manager = new Managed(fabric, FIRST, Managed.settings(OFTEN, 0, false))) {
            manager.await("the rest is up", () -> fabric.info(SECOND).state() == PortState.ACTIVE);
            fabric.setMute(HOST.device(), false);
            manager.await("all is up", fabric::isUp);
        }
    }

    @Test
    void aLiveMasterKeepsItsSubnetUntilItStops() {
        var master = new Managed(fabric, SECOND, TRAPS_ONLY);
        master.await("up", fabric::isUp);
        Refused refused = assertThrows(Refused.class, () -> Managed.once(fabric, HOST, Optional.empty()));
        assertTrue(refused.getMessage().contains("--take-over"));
        int lid = fabric.info(HOST).lid();

        var asked = new AtomicInteger();
        fabric.setMischief((answer, to) -> {
            if (!to.isManager()) asked.incrementAndGet();
            to.deliver(answer);
        });
        try (var standby = new Managed(fabric, FIRST, Managed.settings(OFTEN, 15, false))) {
            standby.await("several looks at the master", () -> asked.get() > 4);
            assertTrue(isMaster(SECOND));
            master.close();
            standby.await("the standby is master", () -> isMaster(FIRST));
            standby.await(
                    "hosts are asked to register again",
                    () -> fabric.node(HOST.device()).reregistrations() == 1);
            assertEquals(lid, fabric.info(HOST).lid());
        }
    }

    @Test
    void aMasterIsDisplacedWhenThatIsAskedFor() {
        try (var master = new Managed(fabric, FIRST, TRAPS_ONLY)) {
            master.await("up", fabric::isUp);
            try (var taker = new Managed(fabric, SECOND, Managed.settings(OFTEN, 15, true))) {
                taker.await(
                        "taken over",
                        () -> isMaster(SECOND) && !fabric.info(FIRST).has(PortInfo.IS_MANAGER));
            }
        }
    }

    @Test
    void ofTwoThatStartTogetherOneRemains() {
        try (var one = new Managed(fabric, FIRST, Managed.settings(OFTEN, 0, false));
                var _ = new Managed(fabric, SECOND, Managed.settings(OFTEN, 1, false))) {
            one.await(
                    "one master",
                    () -> fabric.isUp()
                            && (isMaster(FIRST) || isMaster(SECOND))
                            && fabric.info(FIRST).has(PortInfo.IS_MANAGER)
                                    != fabric.info(SECOND).has(PortInfo.IS_MANAGER));
        }
    }

    @Test
    void aJoinIsProgrammedIntoTheSwitchesAndRestoredWhenOneForgetsIt() {
        try (var manager = new Managed(fabric, FIRST, Managed.settings(OFTEN, 0, false));
                var host = MadChannel.open(fabric.attach(HOST), MemoryFabric.PATIENT)) {
            manager.await("up", fabric::isUp);
            Mad join = Mad.request(Mad.CLASS_ADMINISTRATION, Mad.SET, 0x38, 0);
            String components = "0000000000010003";
            String broadcastGroup = "ff12401bffff000000000000ffffffff";
            String port = "fe800000000000000000000000000801";
            ByteBuffer.wrap(join.bytes())
                    .put(48, HexFormat.of().parseHex(components + broadcastGroup + port))
                    .put(104, (byte) 1);
            assertEquals(
                    0,
                    host.request(new Packet(
                                    Address.generalServices(fabric.info(FIRST).lid()), join))
                            .join()
                            .status());

            BooleanSupplier copiedToTheHost = () -> fabric.node(6).block(Smp.MULTICAST_TABLE, 0)[1] == 1 << 1;
            manager.await("the leaf copies the group", copiedToTheHost);
            fabric.loseTraps();
            fabric.node(6).block(Smp.MULTICAST_TABLE, 0)[1] = 0;
            fabric.node(6).switchInfo().set(SwitchInfo.UNICAST_TOP, 0);
            manager.await("the table is restored", copiedToTheHost);
        }
    }

    @Test
    void aTrapIsRepressedAndNoPacketChangesTheRole() throws InterruptedException {
        var sent = new LinkedBlockingQueue<Packet>();
        var transport = new MemoryTransport((_, packet) -> sent.add(packet), _ -> {});
        try (var channel = MadChannel.open(transport, MemoryFabric.PATIENT)) {
            var role = new Role(channel, new Guid(1), 0);
            channel.serve(new Reception(channel, role, new Alarm(), _ -> {}));
            transport.deliver(new Packet(Address.subnetAgent(7), Mad.request(Mad.CLASS_SUBNET, Mad.TRAP, 0x02, 0)));
            Packet repress = sent.take();
            assertEquals(
                    List.of(7, Mad.TRAP_REPRESS),
                    List.of(repress.address().lid(), repress.mad().method()));

            transport.deliver(Smp.set(Route.LOCAL, Smp.SM_INFO, Reception.HANDOVER, new byte[Smp.DATA_BYTES]));
            assertEquals(Mad.STATUS_BAD_VALUE, sent.take().mad().status());
            assertFalse(role.isMaster());
        }
    }

    private boolean isMaster(Port.End manager) {
        return TREE.devices().stream()
                .allMatch(device -> fabric.info(device.ports().getFirst().end()).get(PortInfo.MANAGER_LID)
                        == fabric.info(manager).lid());
    }
}
