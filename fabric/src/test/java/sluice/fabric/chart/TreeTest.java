package sluice.fabric.chart;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.names.Names;
import sluice.fabric.testing.Sketch;
import sluice.model.config.SlurmConf;
import sluice.model.config.Topology;
import sluice.model.fabric.FabricView;
import sluice.model.hostlist.HostList;
import sluice.model.text.Text;

class TreeTest {
    @Test
    void aFatTreeHasItsLevelsWhateverItsParallelCablesAndEmptyLeaves() {
        Sketch sketch = Sketch.fatTree(2, 2, 2)
                .cable("leaf1", "spine1")
                .cable("spare", "spine1")
                .cable("spare", "spine2");
        assertEquals("""
                SwitchName=leaf1 Nodes=n[1-2]
                SwitchName=leaf2 Nodes=n[3-4]
                SwitchName=spine1 Switches=leaf[1-2]
                SwitchName=spine2 Switches=leaf[1-2]
                """, conf(sketch.fabric()));
    }

    @Test
    void aSpineWithAHostStaysASpine() {
        assertEquals("""
                SwitchName=leaf1 Nodes=n[1-2]
                SwitchName=leaf2 Nodes=n[3-4]
                SwitchName=spine1-hosts Nodes=nas # not a real switch
                SwitchName=spine1 Switches=leaf[1-2],spine1-hosts
                """, conf(Sketch.fatTree(2, 1, 2).cable("nas", "spine1").fabric()));
    }

    @Test
    void aHostOnSeveralRailsIsListedOnce() {
        var sketch = new Sketch().cable("n1 mlx5_1", "rail2").cable("n1 mlx5_0", "rail1");
        sketch.cable("n2 mlx5_0", "rail1")
                .cable("n2 mlx5_1", "rail2")
                .cable("rail1", "spine")
                .cable("rail2", "spine");
        assertEquals("SwitchName=rail1 Nodes=n[1-2]\n", conf(sketch.fabric()));
    }

    @Test
    void neighboursOnARingShareAGroup() {
        var ring = new Sketch();
        for (int i = 1; i <= 6; i++) ring.cable("n" + i, "s" + i).cable("s" + i, "s" + (i % 6 + 1));
        assertEquals(
                List.of("s[1-2,6]", "s[3-5]", "group[1-2]"),
                chart(ring.fabric()).tree().stream()
                        .skip(6)
                        .map(branch -> HostList.fold(branch.children()))
                        .toList());
    }

    @Test
    void switchesWithOneDescriptionGetNamesOfTheirOwn() {
        Fabric fabric = Sketch.fatTree(2, 1, 1).fabric();
        FabricBuilder builder = fabric.toBuilder();
        fabric.switches().forEach(chip -> builder.describe(chip.index(), "rack #1 \"top\", " + "x".repeat(60)));
        FabricView chart = chart(builder.build());
        assertEquals(
                3, chart.tree().stream().map(FabricView.Branch::name).distinct().count());
        chart.tree().forEach(branch -> assertTrue(branch.name().matches("rack-1-top-[\\w-]{1,53}"), branch.name()));
    }

    @Test
    void anyConnectedFabricGivesATreeThatLoadsAndHasOneSwitchAboveEveryHost() {
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            var sketch = new Sketch().cable("n1", "s0");
            int switches = 1 + random.nextInt(80);
            int reach = 1 + random.nextInt(random.nextBoolean() ? 2 : 40);
            double share = random.nextDouble();
            int hosts = 1;
            for (int i = 1; i < switches; i++) {
                sketch.cable("s" + i, "s" + Math.max(0, i - 1 - random.nextInt(reach)));
                if (reach > 2 && random.nextBoolean()) sketch.cable("s" + i, "s" + random.nextInt(i));
                for (int n = random.nextDouble() < share * share ? 1 + random.nextInt(4) : 0; n > 0; n--)
                    sketch.cable("n" + ++hosts, "s" + i);
            }
            List<Topology.Switch> loaded = load(conf(sketch.fabric()), hosts).switches();
            assertEquals(
                    hosts,
                    loaded.stream().mapToInt(each -> each.nodes().size()).max().orElse(0),
                    "seed " + seed);
            assertEquals(
                    hosts,
                    loaded.stream()
                            .filter(each -> each.level() == 0)
                            .mapToInt(each -> each.nodes().size())
                            .sum(),
                    "seed " + seed);
        }
    }

    private static FabricView chart(Fabric fabric) {
        return Wiring.of(fabric, Names.UNMAPPED).chart();
    }

    private static String conf(Fabric fabric) {
        return TopologyText.conf(chart(fabric)).split("\n", 2)[1];
    }

    private static Topology load(String topology, int hosts) {
        String conf = "TopologyPlugin=topology/tree\nNodeName=n[1-" + hosts + "]\nPartitionName=main Nodes=ALL\n";
        var beside = new SlurmConf.Includes() {
            @Override
            public byte[] read(String path) {
                return Text.encode(topology);
            }

            @Override
            public boolean exists(String path) {
                return path.endsWith("topology.conf");
            }
        };
        return SlurmConf.parse("slurm.conf", Text.encode(conf), beside).config().topology();
    }
}
