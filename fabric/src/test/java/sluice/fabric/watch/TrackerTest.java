package sluice.fabric.watch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.names.Names;
import sluice.fabric.sweep.Sweep;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.Sketch;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;

/** Real sweeps of a fabric in memory, from n1. Each leaf has hosts on its ports 1 and 2, and spines on 3 and 4. */
class TrackerTest {
    private final Fabric cabling = Sketch.fatTree(3, 2, 2).fabric();
    private final MemoryFabric fabric = new MemoryFabric(cabling);
    private final MadChannel channel = MadChannel.open(fabric.attach(port("n1", 1)), MemoryFabric.PATIENT);
    private Tracker tracker = new Tracker(FabricView.EMPTY);
    private FabricView whole;

    @BeforeEach
    void seeAllOfIt() {
        whole = sweep(1);
        assertEquals(12, whole.links().size());
    }

    @AfterEach
    void close() {
        channel.close();
    }

    @Test
    void aLinkDiesAndReturnsOnTheSecondSweepThatSaysSo() {
        fabric.setLink(port("n4", 1), false);
        assertEquals(whole, sweep(1));
        assertEquals("n4 DOWN", dead(sweep(1)));
        assertEquals(whole.tree(), tracker.view().tree());
        fabric.setLink(port("n4", 1), true);
        assertEquals("n4 DOWN", dead(sweep(1)));
        assertEquals(whole, sweep(1));
    }

    @Test
    void aNewWatcherMissesWhatTheLastOneKnew() {
        fabric.setLink(port("n4", 1), false);
        tracker = new Tracker(whole);
        assertEquals("n4 DOWN", dead(sweep(2)));
    }

    @Test
    void silenceKillsNothingAndHidesNoDeath() {
        fabric.setMute(port("leaf2", 1).device(), true);
        fabric.setMute(port("n2", 1).device(), true);
        fabric.setPower(port("leaf3", 1).device(), false);
        assertEquals("spine1 DOWN, spine2 DOWN, n5 CUT_OFF, n6 CUT_OFF", dead(sweep(2)));
        assertNotNull(tracker.view().trouble());
    }

    @Test
    void theWatchersOwnCableTakesOnlyItsOwnHost() {
        fabric.setLink(port("n1", 1), false);
        assertEquals("n1 DOWN", dead(sweep(3)));
        assertEquals(whole.tree(), tracker.view().tree());
    }

    @Test
    void aWatcherThatIsCutOffFromMostHostsBlamesNone() {
        fabric.setLink(port("leaf1", 3), false);
        fabric.setLink(port("leaf1", 4), false);
        assertEquals("spine1 DOWN, spine2 DOWN", dead(sweep(3)));
        assertTrue(tracker.view().trouble().contains("cut off"));
    }

    @Test
    void aDeadSpineLeavesTheTree() {
        fabric.setPower(port("spine2", 1).device(), false);
        assertEquals(
                List.of("leaf1", "leaf2", "leaf3", "spine1"),
                sweep(2).tree().stream().map(FabricView.Branch::name).toList());
    }

    @Test
    void aHostKeepsItsNameWhileItBootsAndItsPlaceFollowsItsCable() {
        int first = port("n1", 1).device();
        int third = port("n3", 1).device();
        Fabric swapped = cabling.toBuilder()
                .describe(first, "MT4123 ConnectX6 Mellanox Technologies")
                .cut(first, 1)
                .cut(third, 1)
                .cable(first, 1, port("leaf2", 1).device(), 1)
                .build();
        for (int i = 0; i < 2; i++) tracker.see(new Sight(swapped, _ -> true), Names.UNMAPPED);
        assertEquals(List.of("n1", "n3", "n4"), tracker.view().tree().get(1).hosts());
        assertEquals("n3 DOWN", dead(tracker.view()));
    }

    private FabricView sweep(int times) {
        for (int i = 0; i < times; i++) tracker.see(Sight.of(Sweep.run(channel)), Names.UNMAPPED);
        return tracker.view();
    }

    private Port.End port(String device, int number) {
        return Sketch.device(cabling, device).port(number).end();
    }

    private static String dead(FabricView view) {
        return view.links().stream()
                .filter(link -> !link.state().isAlive())
                .sorted(Comparator.comparing(Link::state))
                .map(link ->
                        (link.near().name().startsWith("spine") ? link.near() : link.far()).name() + " " + link.state())
                .collect(Collectors.joining(", "));
    }
}
