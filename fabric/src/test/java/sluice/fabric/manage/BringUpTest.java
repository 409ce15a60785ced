package sluice.fabric.manage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Mad;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.testing.Logged;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.Mischiefs;

@Timeout(150)
class BringUpTest {
    private static final Port.End MANAGER = new Port.End(1, 1);
    private static final Port.End HOST = new Port.End(2, 1);
    private static final Fabric TREE = Fabrics.fatTree(3, 2, 2);

    private MemoryFabric fabric = new MemoryFabric(TREE);

    @TempDir
    Path folder;

    @RegisterExtension
    final Logged logged = new Logged();

    @Test
    void everyPortGetsWhatItNeeds() throws InterruptedException {
        byte[] keys = fabric.node(HOST.device()).block(Smp.PARTITION_TABLE, 1);
        keys[0] = (byte) 0x80;
        keys[1] = 0x05;
        bringUp();

        PortInfo host = fabric.info(HOST);
        assertEquals(fabric.info(MANAGER).lid(), host.get(PortInfo.MANAGER_LID));
        assertEquals(Settings.DEFAULT_PREFIX, host.getLong(PortInfo.SUBNET_PREFIX));
        for (PortInfo end : List.of(host, fabric.info(TREE.port(HOST).peer()))) {
            assertEquals(List.of(4, 3), List.of(end.get(PortInfo.NEIGHBOUR_MTU), end.get(PortInfo.OPERATIONAL_LANES)));
        }
        assertEquals(
                "8005ffff0000",
                HexFormat.of().formatHex(fabric.node(HOST.device()).block(Smp.PARTITION_TABLE, 1), 0, 6));
        assertEquals(TREE.devices().size(), fabric.node(0).switchInfo().get(SwitchInfo.UNICAST_TOP));
    }

    @Test
    void aSecondRunWritesNothing() throws InterruptedException {
        bringUp();
        fabric.takeSets();
        bringUp();
        assertEquals(List.of(), fabric.takeSets());
    }

    @Test
    void aDamagedTableIsTheOnlyThingRewritten() throws InterruptedException {
        bringUp();
        fabric.takeSets();
        fabric.node(0).block(Smp.UNICAST_TABLE, 0)[5] = 40;
        bringUp();
        assertEquals(
                List.of(Smp.UNICAST_TABLE),
                fabric.takeSets().stream().map(Mad::attribute).toList());
    }

    @Test
    void lidsOutlastAPowerCutAndStayReservedForAbsentPorts() throws InterruptedException {
        fabric.info(HOST).set(PortInfo.LID, 700);
        bringUp();
        List<Integer> before = lids();
        assertEquals(700, fabric.info(HOST).lid());

        fabric = new MemoryFabric(TREE);
        fabric.setPower(4, false);
        bringUp();
        fabric.setPower(4, true);
        bringUp();
        assertEquals(before, lids());
    }

    @Test
    void aDuplicateLidStaysWithItsRememberedOwner() throws InterruptedException {
        bringUp();
        List<Integer> before = lids();
        fabric.info(HOST).set(PortInfo.LID, fabric.info(new Port.End(5, 1)).lid());
        bringUp();
        assertEquals(before, lids());
    }

    @Test
    void lidsThatAreDuplicateOrTooHighAreReplacedAndADamagedFileIsSurvived() throws InterruptedException, IOException {
        Files.writeString(folder.resolve("lids-0x0000000000000201"), "rubbish\n0x301 60000\n0x501 44\n0x601 44\n");
        fabric.info(MANAGER).set(PortInfo.LID, 9);
        fabric.info(HOST).set(PortInfo.LID, 9);
        fabric.node(0).port(0).set(PortInfo.LID, 5_000);
        bringUp();
        assertEquals(44, fabric.node(4).port(1).lid());
        assertEquals(44, Collections.max(lids()));
    }

    @Test
    void theSubnetComesUpThoughFourAnswersInFiveAreLost() throws InterruptedException {
        fabric.setMischief(Mischiefs.losing(0.8, new Random(1)));
        bringUp();
    }

    @Test
    void malformedAnswersAreLoggedAndSurvived() throws InterruptedException {
        fabric.setMischief(Mischiefs.garbling(0.05, new Random(1)));
        bringUp();
        assertTrue(logged.count("malformed") > 0);
    }

    @Test
    void lateAndRepeatedAnswersAreSurvived() throws InterruptedException {
        fabric.setMischief(Mischiefs.delaying(new Random(1)));
        bringUp();
    }

    @Test
    void aSwitchMayVanishAtAnyMoment() throws InterruptedException {
        var answers = new AtomicInteger();
        fabric.setMischief((answer, to) -> {
            answers.incrementAndGet();
            to.deliver(answer);
        });
        bringUp();
        int beforeTheLastLook = answers.get() - TREE.switches().size() - 1;
        for (int moment = beforeTheLastLook; moment > 0; moment -= 17) {
            fabric = new MemoryFabric(TREE);
            fabric.setMischief(Mischiefs.after(
                    moment, () -> fabric.setPower(TREE.switches().getLast().index(), false)));
            bringUp();
        }
        assertTrue(logged.count("did not answer") > 0);
    }

    @Test
    void aPassIsAbandonedWhenManyNodesVanishAndTheNextOneSucceeds() throws InterruptedException {
        Fabric wide = Fabrics.fatTree(2, 1, 40);
        fabric = new MemoryFabric(wide);
        var vanished = new AtomicBoolean();
        fabric.setMischief((answer, to) -> {
            to.deliver(answer);
            if (answer.mad().attribute() == Smp.PARTITION_TABLE && !vanished.getAndSet(true)) {
                fabric.setLink(wide.switches().get(1).port(41).end(), false);
            }
        });
        assertTrue(Managed.once(fabric, MANAGER, Optional.empty()));
        assertEquals(1, logged.count("And 6 more."));
        assertEquals(Optional.of(HOST), fabric.follow(MANAGER, fabric.info(HOST).lid()));
    }

    @Test
    void switchesWithTooFewLidsAreAFailure() throws InterruptedException {
        fabric.node(0).switchInfo().set(SwitchInfo.UNICAST_CAPACITY, 8);
        assertFalse(Managed.once(fabric, MANAGER, Optional.empty()));
        assertTrue(logged.count("needs 11 LIDs, and its smallest switch has room for 7") > 0);
    }

    @Test
    void aPortThatWillNotBeArmedDoesNotKeepItsSwitchDown() throws InterruptedException {
        fabric.setMischief((answer, to) -> {
            fabric.node(0).port(2).set(PortInfo.STATE, PortInfo.INIT);
            to.deliver(answer);
        });
        assertFalse(Managed.once(fabric, MANAGER, Optional.empty()));
        fabric.setPower(HOST.device(), false);
        assertTrue(fabric.isUp());
    }

    @Test
    void aSilentNodeIsAFailureThoughTheRestComesUp() throws InterruptedException {
        fabric.setMute(HOST.device(), true);
        assertFalse(Managed.once(fabric, MANAGER, Optional.empty()));
        fabric.setPower(HOST.device(), false);
        assertTrue(fabric.isUp());
    }

    @Test
    void aPortWithoutALinkIsAFailure() throws InterruptedException {
        fabric.setLink(MANAGER, false);
        assertFalse(Managed.once(fabric, MANAGER, Optional.empty()));
    }

    @Test
    void bothPortsOfAnAdapterComeUpFromASwitch() throws InterruptedException {
        var builder = new FabricBuilder();
        int chip = builder.add(Device.Kind.SWITCH, new Guid(1), 4);
        int dual = builder.add(Device.Kind.ADAPTER, new Guid(2), 2);
        fabric = new MemoryFabric(
                builder.cable(chip, 1, dual, 1).cable(chip, 2, dual, 2).build());
        assertTrue(Managed.once(fabric, new Port.End(chip, 0), Optional.empty()));
        assertTrue(fabric.isUp());
    }

    @Test
    void twoAdaptersBackToBackComeUp() throws InterruptedException {
        var pair = new FabricBuilder();
        pair.cable(pair.add(Device.Kind.ADAPTER, new Guid(1), 1), 1, pair.add(Device.Kind.ADAPTER, new Guid(2), 1), 1);
        fabric = new MemoryFabric(pair.build());
        bringUp();
    }

    private void bringUp() throws InterruptedException {
        assertTrue(Managed.once(fabric, MANAGER, Optional.of(folder)));
        assertTrue(fabric.isUp());
    }

    private List<Integer> lids() {
        return TREE.devices().stream()
                .map(device -> fabric.info(device.ports().getFirst().end()).lid())
                .toList();
    }
}
