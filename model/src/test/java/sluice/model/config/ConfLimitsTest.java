package sluice.model.config;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

class ConfLimitsTest {
    @Test
    void aConfigurationThatPassesALimitIsRefusedWithItsFigure() {
        assertOver("100000 nodes", "NodeName=n[0-100000]", "");
        assertOver("65533 CPUs", "NodeName=n Sockets=2 CoresPerSocket=32767", "");
        assertOver("1000 partitions", lines(1001, i -> "PartitionName=p" + i), "");
        assertOver("1000 node sets", "NodeName=n\n" + lines(1001, i -> "NodeSet=s" + i + " Nodes=n"), "");
        assertOver("1000 files", lines(1001, i -> "Include f" + i), "");
        assertOver("16 MiB", "#".repeat((16 << 20) + 1), "");

        String tree = "TopologyPlugin=topology/tree\nNodeName=n";
        assertOver("20000 switches", tree, lines(20_001, i -> "SwitchName=s" + i + " Nodes=n"));
        String chain = lines(17, i -> "SwitchName=s" + i + (i < 16 ? " Switches=s" + (i + 1) : " Nodes=n"));
        assertOver("16 levels", tree, chain);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static void assertOver(String figure, String conf, String topology) {
        var includes = new SlurmConf.Includes() {
            @Override
            public byte[] read(String path) {
                return Text.encode(topology);
            }

            @Override
            public boolean exists(String path) {
                return path.equals("topology.conf");
            }
        };
        var refused =
                assertThrows(Refused.class, () -> SlurmConf.parse("slurm.conf", Text.encode(conf), includes), figure);
        assertTrue(refused.refusal().cause().contains(figure), refused.refusal().cause());
    }
}
