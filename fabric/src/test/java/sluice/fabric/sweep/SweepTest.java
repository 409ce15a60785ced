package sluice.fabric.sweep;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.smp.Route;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.Mischiefs;

@Timeout(150)
class SweepTest {
    private static final Port.End FIRST_HOST = new Port.End(1, 1);

    @Test
    void irregularFabricsAreFoundWholeDespiteLossAndNothingIsWritten() {
        for (int seed = 0; seed < 10; seed++) {
            var random = new Random(seed);
            var fabric = new MemoryFabric(Fabrics.irregular(random));
            fabric.setMischief(Mischiefs.losing(0.3, random));
            Survey survey = sweep(fabric, new Port.End(0, 0));
            assertEquals(cables(fabric.cabling()), cables(survey.fabric()), "seed " + seed);
            assertEquals(List.of(), survey.gaps());
            assertEquals(List.of(), fabric.takeSets());
        }
    }

    @Test
    void twoAdaptersBackToBackFindEachOther() {
        var pair = new FabricBuilder();
        pair.cable(pair.add(Device.Kind.ADAPTER, new Guid(1), 2), 2, pair.add(Device.Kind.ADAPTER, new Guid(2), 1), 1);
        pair.describe(1, "n2\u001b[2J\nHCA-1 ");
        Survey survey = sweep(new MemoryFabric(pair.build()), new Port.End(0, 2));
        assertEquals(cables(pair.build()), cables(survey.fabric()));
        assertEquals(
                "4xEDR", survey.fabric().port(survey.local()).status().rate().toString());
        assertEquals("n2 [2J HCA-1", survey.fabric().device(1).description());
    }

    @Test
    void aNodeThatHasALinkAndKeepsSilentIsAGap() {
        var fabric = new MemoryFabric(Fabrics.fatTree(2, 2, 2));
        fabric.setMute(2, true);
        Survey survey = sweep(fabric, FIRST_HOST);
        assertEquals(
                List.of("The node on port 2 of 0x0000000000000001 did not answer."),
                survey.gaps().stream().map(gap -> gap.replaceAll(" \".*\"", "")).toList());
        assertEquals(PortState.INIT, survey.fabric().device(0).port(2).status().state());
        assertNull(survey.fabric().device(0).port(2).peer());
    }

    @Test
    void twoNodesWithOneGuidAreAGap() {
        Fabric sound = Fabrics.fatTree(2, 2, 2);
        Fabric cloned = sound.toBuilder().system(4, sound.device(2).guid()).build();
        List<String> gaps = sweep(new MemoryFabric(cloned), FIRST_HOST).gaps();
        assertEquals(1, gaps.size());
        assertTrue(gaps.getFirst().contains("two nodes have one GUID"), gaps.getFirst());
    }

    @Test
    void aNodeBeyondTheLongestRouteIsAGap() {
        var chain = new FabricBuilder();
        for (int i = 0; i <= Route.MAX_HOPS + 1; i++) {
            chain.add(Device.Kind.SWITCH, new Guid(i + 1), 2);
            if (i > 0) chain.cable(i - 1, 2, i, 1);
        }
        Survey survey = sweep(new MemoryFabric(chain.build()), new Port.End(0, 0));
        assertEquals(Route.MAX_HOPS + 1, survey.fabric().devices().size());
        assertEquals(1, survey.gaps().size());
    }

    private static Survey sweep(MemoryFabric fabric, Port.End from) {
        try (var channel = MadChannel.open(fabric.attach(from), MemoryFabric.PATIENT)) {
            return Sweep.run(channel);
        }
    }

    private static List<String> cables(Fabric fabric) {
        return fabric.devices().stream()
                .flatMap(device -> device.cabledPorts().stream()
                        .map(port -> device.guid() + " " + port.number() + " " + port.peer()))
                .toList();
    }
}
