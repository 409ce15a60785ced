package sluice.fabric.names;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sluice.fabric.chart.TopologyText;
import sluice.fabric.chart.Wiring;
import sluice.fabric.graph.Fabric;
import sluice.fabric.netfile.NetFile;
import sluice.model.fabric.FabricView;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

class NamesTest {
    @Test
    void aHostIsNamedOnlyByADescriptionThatItsSystemWrote() {
        for (String text :
                List.of("n1", "n1 HCA-2", "n1.example.org mlx5_0", "n1 ibp59s0", "n1 C 10.0.0.3 HCA-1", "n1 mlx5_0 #2"))
            assertEquals(Optional.of("n1"), Descriptions.host(text), text);
        for (String text : Text.split(
                " ;localhost HCA-1;localhost.localdomain mlx5_0;(none) HCA-1; HCA-1;mlx5_0;10.0.0.1 HCA-1;"
                        + "MT4123 ConnectX6 Mellanox Technologies;QLogic Infiniband HCA;HP Lion Cub 128MB;ConnectX-7;n[1-9] HCA-1",
                ';')) assertEquals(Optional.empty(), Descriptions.host(text), text);
    }

    @Test
    void aHostMayBeCalledMuchAsAnAdapterIs() {
        assertEquals(Optional.of("ib01"), Descriptions.host("ib01 HCA-1"));
        assertEquals(Optional.of("Hca1"), Descriptions.host("Hca1"));
    }

    @Test
    void aSwitchIsNamedAfterWhatItsAdministratorWrote() {
        assertEquals(Optional.of("ib-7"), Descriptions.switchLabel("MF0;ib-7:MQM8700/U1"));
        assertEquals(Optional.of("core-L01"), Descriptions.switchLabel("MF0;core:CS7500/L01/U1"));
        assertEquals(Optional.of("Voltaire-4036-top"), Descriptions.switchLabel("Voltaire 4036 # top"));
        assertEquals(Optional.empty(), Descriptions.switchLabel("Quantum Mellanox Technologies"));
    }

    @Test
    void aMapNamesHostsByPortOrAdapterAndAggregationNodesAreNoHosts() {
        Fabric fabric = NetFile.parse("""
                sysimgguid=0x10
                Switch 5 "S-0000000000000010" # "Quantum Mellanox Technologies"
                [1] "H-00000000000000a0"[1](a1) # "localhost HCA-1"
                [2] "H-00000000000000b0"[1](b1) # "wrong HCA-1"
                [3] "H-00000000000000c0"[1](c1) # "localhost HCA-1"
                [4] "H-00000000000000d0"[1](d1) # "Mellanox Technologies Aggregation Node"
                [5] "H-00000000000000e0"[1](e1)
                sysimgguid=0x10
                Ca 1 "H-00000000000000e0" # "Quantum SHARP engine"
                """).fabric();
        Names names = Names.parse("""
                # a comment
                0x10 "rack 3"\r
                0xa0 other
                0000:0000:0000:00a1 n1 # the port's
                0x00000000000000B0\t"n2 HCA-1 (#2)"
                """);
        FabricView chart = Wiring.of(fabric, names).chart();
        assertEquals(List.of(new FabricView.Branch("rack-3", List.of("n1", "n2"), List.of())), chart.tree());
        assertEquals(List.of("0x00000000000000c0 ? # 'localhost HCA-1' on rack-3 port 3"), TopologyText.unnamed(chart));
    }

    @Test
    void aBadMapIsRefusedByItsLine() {
        for (String map : List.of("\nnode1 0x10", "\n0x10", "0x10 a\n0x10 b"))
            assertTrue(
                    assertThrows(Refused.class, () -> Names.parse(map))
                            .getMessage()
                            .startsWith("Line 2"),
                    map);
    }
}
