package sluice.fabric.health;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.names.Names;
import sluice.fabric.testing.Sketch;

class InspectionTest {
    private final Fabric whole = Sketch.fatTree(2, 2, 2).fabric();

    @Test
    void aLinkIsHeldToItsNeighboursButAnOlderSwitchIsNoFault() {
        Sketch sketch = Sketch.fatTree(2, 1, 2).cable("n8", "leaf1", "4xEDR").cable("leaf2", "spine1", "1xHDR");
        var inspection = new Inspection(
                sketch.cable("old", "spine1", "4xFDR")
                        .cable("n9", "old", "4xFDR")
                        .fabric(),
                Names.UNMAPPED);
        inspection.checkRates();
        assertEquals("""
                narrow   spine1[3] - leaf2[4]: 1xHDR, not 4xHDR
                slow     leaf1[4] - n8[1]: 4xEDR, not 4xHDR
                """, FaultReport.text(inspection.faults()));
    }

    @Test
    void anEarlierFabricNamesBothEndsOfWhatIsDownOrMoved() {
        int leaf = Sketch.device(whole, "leaf1").index();
        int second = Sketch.device(whole, "n2").index();
        Fabric now = whole.toBuilder()
                .cut(leaf, 1)
                .cut(leaf, 2)
                .cut(leaf, 4)
                .cable(leaf, 1, second, 1)
                .build();
        var inspection = new Inspection(now, Names.UNMAPPED);
        inspection.checkAgainst(whole);
        assertEquals("""
                down     leaf1[2] - n2[1]: no link
                down     leaf1[4] - spine2[1]: no link
                moved    leaf1[1] - n1[1]: it now leads to n2 port 1 (%s)
                """.formatted(whole.device(second).guid()), FaultReport.text(inspection.faults()));
    }

    @Test
    void portsWithNoLinkShareALineAndOneThatIsEmptyOrWasNotReadIsNotCalledDown() {
        int leaf = Sketch.device(whole, "leaf1").index();
        var inspection = new Inspection(
                whole.toBuilder().cut(leaf, 1).cut(leaf, 2).cut(leaf, 3).build(), Names.UNMAPPED);
        Predicate<Port.End> wasRead = port -> port.device() == leaf;
        inspection.checkUnlinkedPorts(wasRead, Set.of(new Port.End(leaf, 3)));
        inspection.checkStates(wasRead);
        assertEquals("""
                down     leaf1[1-2]: no link
                silent   spine1[1]: the switch did not tell its state
                """, FaultReport.text(inspection.faults()));
        assertEquals(
                "empty    leaf1[3]: no link, and no sign of an earlier one\n",
                FaultReport.text(inspection.emptyPorts()));
    }

    @Test
    void overAnIntervalOnlyCountersThatRiseOrAreFullCount() {
        Port.End port = Sketch.device(whole, "n1").port(1).end();
        var before = new ErrorCounts(
                Map.of(port, Map.of(Counter.SYMBOL, 5L, Counter.DOWNED, 2L, Counter.INTEGRITY, 15L)), 0);
        var after = new ErrorCounts(
                Map.of(port, Map.of(Counter.SYMBOL, 9L, Counter.DOWNED, 2L, Counter.INTEGRITY, 15L)), 0);
        var inspection = new Inspection(whole, Names.UNMAPPED);
        inspection.checkErrors(after.since(before));
        assertEquals(
                "errors   n1[1] - leaf1[1]: SymbolErrorCounter=4 LocalLinkIntegrityErrors=15\n",
                FaultReport.text(inspection.faults()));
    }
}
