package sluice.fabric.routing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Port;

class EngineTest {
    private static Traced traced(Engine engine, Fabric fabric) throws Unroutable {
        return Traced.of(fabric, engine.route(fabric));
    }

    @Test
    void anIntactFatTreeGetsTheLeastPossibleLoadOnShortestPaths() throws Unroutable {
        for (Engine engine : Engine.values()) {
            assertEquals(new Traced(60, 2), traced(engine, Fabrics.fatTree(6, 3, 6)), engine.name());
            assertEquals(new Traced(124, 4), traced(engine, Fabrics.fatTree3(8, 4)), engine.name());
        }
    }

    @Test
    void aLeafThatLosesACableSpreadsItsLoadOverTheOthers() throws Unroutable {
        // 8 hosts reach 88 others over 7 cables, in units of 8.
        Fabric cut = Fabrics.fatTree(12, 8, 8).toBuilder().cut(0, 9).build();
        assertEquals(new Traced(104, 2), traced(Engine.DEFAULT, cut));
    }

    @Test
    void aFatTreeOfThreeLevelsKeepsItsBalanceAndItsShortPathsWithThreeCablesCut() throws Unroutable {
        // 4 hosts reach 92 others over 3 cables, in units of 4.
        Traced traced = traced(Engine.DEFAULT, Fabrics.cut(Fabrics.fatTree3(6, 4), 3, new Random(1)));
        assertEquals(new Traced(124, 4), traced);
    }

    @Test
    void aTorusComesWithinHalfOfTheLoadThatIgnoringLoopsWouldAllow() throws Unroutable {
        int load = traced(Engine.DEFAULT, Fabrics.torus(6, 6)).largestLoad();
        assertTrue(load <= 27 * 3 / 2, "load " + load);
    }

    @Test
    void anyFabricIsRoutedWithoutACreditLoopAndBalancingNeverHarms() {
        for (int seed = 0; seed < 120; seed++) {
            var random = new Random(seed);
            Fabric fabric = Fabrics.cut(Fabrics.irregular(random), random.nextInt(3), random);
            Traced plain = assertDoesNotThrow(() -> traced(Engine.UPDN, fabric), "seed " + seed);
            Traced balanced = assertDoesNotThrow(() -> traced(Engine.BALANCED, fabric), "seed " + seed);
            assertTrue(balanced.largestLoad() <= plain.largestLoad(), "seed " + seed);
        }
    }

    @Test
    void tablesStaySoundAsCablesComeAndGoAndStayPutWhenNothingDoes() throws Unroutable {
        for (int seed = 0; seed < 20; seed++) {
            var random = new Random(seed);
            Fabric whole = Fabrics.irregular(random);
            // These belong to another fabric with the same GUIDs, as if all had been cabled anew.
            ForwardingTables tables = Engine.UPDN.route(Fabrics.irregular(random));
            for (int change = 0; change < 3; change++) {
                Fabric fabric = Fabrics.cut(whole, random.nextInt(3), random);
                ForwardingTables next = Engine.DEFAULT.route(fabric, tables);
                assertDoesNotThrow(() -> Traced.of(fabric, next), "seed " + seed);
                assertEquals(0, differences(fabric, next, Engine.DEFAULT.route(fabric, next)), "seed " + seed);
                tables = next;
            }
        }
    }

    @Test
    void aFailedCableChangesFewEntriesAndItsReturnRestoresTheBalance() throws Unroutable {
        Fabric whole = Fabrics.fatTree(12, 8, 8);
        Fabric cut = whole.toBuilder().cut(0, 9).build();
        ForwardingTables before = Engine.DEFAULT.route(whole);
        ForwardingTables during = Engine.DEFAULT.route(cut, before);
        assertTrue(differences(cut, before, during) < 20 * before.topLid() / 25, "under 4% of the entries");
        assertEquals(104, Traced.of(cut, during).largestLoad());
        assertEquals(new Traced(88, 2), Traced.of(whole, Engine.DEFAULT.route(whole, during)));
    }

    @Test
    void aHostThatLeavesATorusLeavesTheOtherRoutesAlone() throws Unroutable {
        Fabric whole = Fabrics.torus(4, 5);
        Fabric without = whole.toBuilder().cut(0, 1).build();
        ForwardingTables before = Engine.DEFAULT.route(whole);
        assertTrue(differences(without, before, Engine.DEFAULT.route(without, before)) <= 2 * 20);
    }

    @Test
    void theOrderOfDiscoveryHasNoEffect() throws Unroutable {
        Fabric fabric = Fabrics.torus(3, 4);
        assertEquals(0, differences(fabric, Engine.DEFAULT.route(fabric), Engine.DEFAULT.route(shuffled(fabric))));
    }

    @Test
    void everyLidOfAPortIsRoutedAndAPortWithoutOneIsLeftOut() throws Unroutable {
        Fabric plain = Fabrics.fatTree(2, 1, 2);
        var status = plain.device(1).port(1).status();
        Fabric fabric = plain.toBuilder()
                .status(1, 1, status.withLid(64, 2))
                .status(2, 1, status.withLid(0, 0))
                .build();
        byte[] table = Engine.DEFAULT.route(fabric).of(fabric.device(0).guid());
        assertArrayEquals(new byte[] {-1, 0, -1, -1, 3}, Arrays.copyOf(table, 5));
        assertArrayEquals(new byte[] {1, 1, 1, 1}, Arrays.copyOfRange(table, 64, table.length));
    }

    @Test
    void aLidThatTwoPortsHaveIsRefused() {
        Fabric plain = Fabrics.fatTree(2, 1, 1);
        Fabric fabric =
                plain.toBuilder().status(3, 1, plain.device(1).port(1).status()).build();
        var refusal = assertThrows(Unroutable.class, () -> Engine.DEFAULT.route(fabric));
        assertTrue(refusal.getMessage().contains("LID 2"), refusal.getMessage());
    }

    @Test
    void theAuditFindsACreditLoop() {
        var net = new Fabrics();
        List<Integer> ring = net.addSwitches(3, 0);
        for (int i = 0; i < 3; i++) net.cable(ring.get(i), ring.get((i + 1) % 3));
        Fabric fabric = net.build();
        SwitchGraph graph = SwitchGraph.partsOf(fabric).getFirst();
        byte[][] allClockwise = {{-1, 0, 1, 1}, {-1, 2, 0, 2}, {-1, 2, 2, 0}};
        List<List<Integer>> noTree = Collections.nCopies(3, List.of());
        var refusal = assertThrows(
                Unroutable.class, () -> Audit.check(graph, new Destinations(fabric, graph), allClockwise, noTree));
        assertTrue(refusal.getMessage().contains("credit loop"), refusal.getMessage());
    }

    private static int differences(Fabric fabric, ForwardingTables a, ForwardingTables b) {
        int count = 0;
        for (Device device : fabric.switches()) {
            for (int lid = 1; lid <= b.topLid(); lid++)
                if (a.port(device.guid(), lid) != b.port(device.guid(), lid)) count++;
        }
        return count;
    }

    private static Fabric shuffled(Fabric fabric) {
        var devices = new ArrayList<>(fabric.devices());
        Collections.shuffle(devices, new Random(1));
        var builder = new FabricBuilder();
        devices.forEach(device -> builder.add(device.kind(), device.guid(), device.portCount()));
        for (int index = 0; index < devices.size(); index++) {
            for (Port port : devices.get(index).ports()) {
                builder.status(index, port.number(), port.status());
                if (port.peer() != null)
                    builder.cable(
                            index,
                            port.number(),
                            devices.indexOf(fabric.device(port.peer().device())),
                            port.peer().port());
            }
        }
        return builder.build();
    }
}
