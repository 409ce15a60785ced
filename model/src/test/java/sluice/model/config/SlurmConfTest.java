package sluice.model.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Memory;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;

class SlurmConfTest {
    private static final String SMALL = """
            NodeName=n[1-4] CPUs=4
            PartitionName=main Nodes=ALL
            """;

    private static SlurmConf.Loaded load(String text) {
        return load(text, Map.of());
    }

    private static SlurmConf.Loaded load(String text, Map<String, String> otherFiles) {
        return SlurmConf.parse("/etc/slurm.conf", Text.encode(text), path -> {
            String content = otherFiles.get(path);
            if (content == null) throw new NoSuchFileException("No such file");
            return Text.encode(content);
        });
    }

    private static String error(String text) {
        return assertThrows(Refused.class, () -> load(text)).refusal().cause();
    }

    @Test
    void aSitesFileLoadsWithoutWarnings() {
        SlurmConf.Loaded loaded = load("""
                ClusterName=Hill   # shown in lower case
                slurmctldhost=head(10.0.0.1)
                AuthType = auth/munge
                MpiDefault=none SwitchType=switch/none FastSchedule=1
                SelectTypeParameters=CR_Core
                JobAcctGatherFrequency=energy=0,task=15
                DependencyParameters=kill_invalid_depend
                DefMemPerCPU=100
                DefMemPerNode=0
                Licenses=matlab:5
                PartitionName=DEFAULT MaxTime=2-0 AllowGroups=ALL
                PartitionName=all Nodes=ALL Default=YES
                PartitionName=gpu Nodes=gpus,c1 \\
                    OverSubscribe=EXCLUSIVE state=drain
                include nodes-%c.conf
                """, Map.of("/etc/nodes-Hill.conf", """
                NodeName=DEFAULT Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=64000
                NodeName=c[1-2] NodeAddr=10.0.0.[11-12]
                NodeName=g1 CPUs=16 Feature=v100,big Gres=gpu:v100:2(S:0-1) NodeHostname=localhost
                NodeSet=gpus Feature=v100
                DownNodes=c2 Reason="fan \\#2 is broken"
                """));
        ClusterConfig config = loaded.config();
        assertEquals(List.of(), loaded.warnings());
        assertEquals("hill", config.name());
        assertEquals("head(10.0.0.1)", config.settings().get("SlurmctldHost"));
        assertFalse(config.memoryConsumable());
        assertTrue(config.killInvalidDependencies());
        assertEquals(Duration.ofSeconds(15), config.samplingInterval());
        assertEquals(new Memory(Memory.Scope.CPU, 100), config.defaultMemory());
        assertEquals(Set.of("gpu"), config.gresTypes());
        assertEquals(
                new NodeConfig(
                        "c2",
                        "c2",
                        "10.0.0.12",
                        32,
                        2,
                        8,
                        2,
                        64_000,
                        0,
                        1,
                        Set.of(),
                        List.of(),
                        "fan #2 is broken",
                        NodeConfig.Presence.NORMAL,
                        List.of(),
                        0,
                        0),
                config.nodes().get(1));
        NodeConfig gpuNode = config.nodes().getLast();
        assertEquals(16, gpuNode.cpus());
        assertEquals(List.of("v100", "big"), List.copyOf(gpuNode.features()));
        assertTrue(gpuNode.isLoopback());
        assertEquals(
                Partition.named("gpu")
                        .withNodes(List.of("c1", "g1"))
                        .withMaxTime(new TimeLimit(2880))
                        .withSharing(Sharing.EXCLUSIVE)
                        .withNodeFeatures(List.of("v100"))
                        .withState(Partition.State.DRAIN),
                config.partitions().getLast());
    }

    @Test
    void windowsLineEndsAndAByteOrderMarkChangeNothing() {
        assertEquals(load(SMALL), load("\uFEFF" + SMALL.replace("\n", "\r\n")));
    }

    @Test
    void aFileInUtf16IsNamedAsSuch() {
        String utf16 = Text.decode(SMALL.getBytes(StandardCharsets.UTF_16));
        assertEquals("/etc/slurm.conf: The file is in UTF-16, or is not text.", error(utf16));
    }

    @Test
    void cpusAloneCountAsSocketsAsInSlurm() {
        assertEquals(4, load(SMALL).config().nodes().getFirst().sockets());
    }

    @Test
    void whatHasNoEffectIsWarnedOfWithItsLine() {
        assertTable(line -> load(SMALL + line).warnings().getFirst().substring("/etc/slurm.conf:3: ".length()), """
                KilWait=3 => 'KilWait' is not a key of slurm.conf. Did you mean KillWait?
                NodeNmae=x CPUs=2 => 'NodeNmae' is not a key of slurm.conf, so the line has no effect. Did you mean NodeName?
                NodeName=x RealMemroy=5 => 'RealMemroy' is not a key of a node. Did you mean RealMemory?
                CliFilterPlugins=lua => 'CliFilterPlugins=lua' is not supported, and has no effect. Remove it, or see docs/configuration.md.
                """);
    }

    @Test
    void mistakesAreRefusedWithTheirLine() {
        assertTable(line -> error(SMALL + line), """
                KillWait=soon => /etc/slurm.conf:3: KillWait: 'soon' is not a possible value.
                NodeName=n4 => /etc/slurm.conf:3: The node 'n4' is defined twice.
                PartitionName=p Nodes=n[4-5] => /etc/slurm.conf:3: There is no node 'n5'.
                NodeName=x[1-3] NodeAddr=a,b => /etc/slurm.conf:3: NodeAddr lists only 2 names, fewer than NodeName.
                NodeName=x Reason=two words => /etc/slurm.conf:3: 'words' is not a Key=value setting.
                Include slurm.conf => /etc/slurm.conf:3: '/etc/slurm.conf' includes itself.
                Include gone => /etc/slurm.conf:3: The file '/etc/gone' cannot be read: No such file.
                """);
        assertTrue(error("NodeName=x\u00A0CPUs=2").contains("U+00A0 NO-BREAK SPACE"));
    }

    @Test
    void aPartitionsNodesCanBeChangedByDifference() {
        List<String> all = List.of("n1", "n2", "n3");
        Partition partition = PartitionKeys.apply(Partition.named("p"), "nodes", "n3,n2", all);
        assertEquals(List.of("n2", "n3"), partition.nodes());
        assertEquals(all, PartitionKeys.apply(partition, "Nodes+", "n1", all).nodes());
        assertEquals(
                List.of("n1"),
                PartitionKeys.apply(partition, "Nodes", "+n1,-n[2-3]", all).nodes());
        assertRefused(
                Code.UNSUPPORTED, key -> PartitionKeys.apply(partition, key, "YES", all), "ExclusiveTopo", "Colour");
    }

    @Test
    void theLookUpPageNamesEveryKeyThatIsHonoured() throws IOException {
        String page = Files.readString(Path.of("../docs/configuration.md"));
        for (KeyTable<?> table :
                List.of(ClusterKeys.TABLE, NodeLine.TABLE, PartitionKeys.TABLE, ConfinementKeys.CGROUP_CONF)) {
            for (String key : table.honouredKeys()) assertTrue(page.contains("`" + key + "`"), key);
        }
    }

    @Property(seed = "1", tries = 200)
    void theOrderOfLinesOfDifferentKindsDoesNotMatter(@ForAll Random random) {
        var lines = new ArrayList<>(List.of(
                "KillWait=2", "NodeName=n[1-3]", "NodeSet=s Nodes=n[2-3]", "PartitionName=p Nodes=s", "# note", ""));
        SlurmConf.Loaded inOrder = load(String.join("\n", lines));
        Collections.shuffle(lines, random);
        assertEquals(inOrder, load(String.join("\n", lines)));
    }
}
