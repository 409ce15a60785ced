package sluice.fabric.netfile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.model.refusal.Refused;

class NetFileTest {
    private static final String DISCOVERED = """
            ibwarn: [7] a warning of the tool's
            # Initiated from node 00000000000000a0 port 00000000000000a2

            Chassis 1 (guid 0x1f)
            # Line Nodes
            vendid=0x2c9
            sysimgguid=0x1f
            switchguid=0x10(11)\t# Line 1 Chip 1
            Switch\t36 "S-0000000000000010"\t\t# "rack #3 "top" lid 9" enhanced port 0 lid 5 lmc 0
            [3][ext 15]\t"H-00000000000000a0"[2](a2) \t\t# "n1 HCA-1" lid 8 4xNDR s=4 w=2 v=4
            [7]\t"R-00000000000000b0"[1](b1)\t\t# "gateway" lid 12 1xFDR10

            Non-Chassis Nodes

            caguid=0xa0
            Ca\t2 "H-00000000000000a0"\t\t# "n1 HCA-1"
            [2](a2) \t"S-0000000000000010"[3][ext 15]\t\t# lid 8 lmc 2 "rack #3 "top" lid 9" lid 5 4xNDR

            rtguid=0xb0
            Rt\t1 "R-00000000000000b0"\t\t# "gateway"
            [1](b1) \t"S-0000000000000010"[7]\t\t# lid 12 lmc 0 "rack #3 "top" lid 9" lid 5 1xFDR10
            """;

    @Test
    void readsChassisRoutersAndDescriptionsWithQuotesWhateverTheLineEnds() {
        NetFile file = NetFile.parse(DISCOVERED.replace("\n", "\r\n"));
        assertEquals(List.of(), file.faults());
        Fabric fabric = file.fabric();
        Device chip = fabric.switches().getFirst();
        assertEquals("rack #3 \"top\" lid 9", chip.description());
        assertEquals(
                List.of(new Guid(0x1f), new Guid(0x11)),
                List.of(chip.systemGuid(), chip.port(3).guid()));
        assertEquals(List.of(36, 5), List.of(chip.portCount(), chip.port(0).lid()));
        assertEquals(PortState.DOWN, chip.port(4).status().state());
        Port host = fabric.peerOf(chip.port(3)).orElseThrow();
        assertEquals(
                List.of(2, 8, 2),
                List.of(host.number(), host.lid(), host.status().lmc()));
        assertEquals(new Guid(0xa2), host.guid());
        assertEquals("4xNDR", host.status().rate().toString());
        assertEquals("1xFDR10", chip.port(7).status().rate().toString());
        assertEquals(
                Device.Kind.ROUTER,
                fabric.neighbourAt(chip.port(7)).orElseThrow().kind());
    }

    @Test
    void readsASimulatorsFileThatHasOnlyNames() {
        Fabric fabric = NetFile.parse("""
                Switch 8 "Switch1"
                [1] "Hca1" [2] w=4
                Hca 2 "Hca1"
                [2] "Switch1"[1]
                """).fabric();
        assertEquals(
                "Hca1",
                fabric.neighbourAt(fabric.device(0).port(1)).orElseThrow().description());
    }

    @Test
    void aFileCutShortKeepsWhatTheSwitchesSayOfTheirNeighbours() {
        NetFile file = NetFile.parse(DISCOVERED.substring(0, DISCOVERED.indexOf("caguid")));
        assertTrue(file.complete());
        assertTrue(file.faults().getFirst().contains("cut short"), file.faults().toString());
        Device host = file.fabric().find(new Guid(0xa0)).orElseThrow();
        assertEquals(
                List.of("n1 HCA-1", 8), List.of(host.description(), host.port(2).lid()));
    }

    @Test
    void aFileThatLacksASwitchIsNotComplete() {
        assertFalse(NetFile.parse(DISCOVERED.substring(DISCOVERED.indexOf("caguid")))
                .complete());
    }

    @Test
    void aCutAtAnyPlaceIsSurvived() {
        for (int length = DISCOVERED.indexOf("\t\t# \"rack"); length < DISCOVERED.length(); length++)
            assertEquals(
                    1,
                    NetFile.parse(DISCOVERED.substring(0, length))
                            .fabric()
                            .switches()
                            .size());
    }

    @Test
    void anImpossibleCableIsLeftOutByItsLine() {
        NetFile file = NetFile.parse(DISCOVERED.replace("[7]\t\"R", "[70]\t\"R"));
        assertEquals(List.of("Line 11 is left out: 0x0000000000000010 has no port 70."), file.faults());
        assertFalse(file.complete());
    }

    @Test
    void aTextWithNoDeviceIsRefused() {
        assertThrows(Refused.class, () -> NetFile.parse("SwitchName=s1 Nodes=n1\n"));
    }
}
