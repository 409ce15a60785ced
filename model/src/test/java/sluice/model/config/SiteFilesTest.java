package sluice.model.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.model.Grammars.assertTable;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sluice.model.text.Text;

/** The keys of a shared cluster, the files beside slurm.conf, and what a check says of them. */
class SiteFilesTest {
    private static final String NODES = """
            NodeName=n[1-4] CPUs=4 RealMemory=8000
            NodeName=g[1-2] CPUs=8 RealMemory=8000 Gres=gpu:a100:2 Features=big
            PartitionName=main Nodes=ALL
            """;

    private final Map<String, String> files = new TreeMap<>();

    private SlurmConf.Checked check(String lines) {
        return SlurmConf.check("slurm.conf", Text.encode(NODES + lines), new SlurmConf.Includes() {
            @Override
            public byte[] read(String path) throws IOException {
                if (!exists(path)) throw new IOException("No such file");
                return Text.encode(files.get(path));
            }

            @Override
            public boolean exists(String path) {
                return files.containsKey(path);
            }

            @Override
            public List<String> matching(String pattern) {
                return files.keySet().stream()
                        .filter(name -> name.matches(pattern.replace("*", ".*")))
                        .toList();
            }
        });
    }

    private ClusterConfig load(String lines) {
        SlurmConf.Checked checked = check(lines);
        assertEquals(
                List.of(),
                checked.findings().stream()
                        .filter(finding -> finding.refusal() != null)
                        .toList());
        return checked.config();
    }

    private List<String> found(Finding.Kind kind, String lines) {
        return check(lines).findings().stream()
                .filter(finding -> finding.kind() == kind)
                .map(finding -> finding.subject().isEmpty()
                        ? finding.place() + " " + finding.refusal().cause()
                        : finding.subject())
                .toList();
    }

    @Test
    void everyErrorIsFoundAndNoneCausesAnother() {
        assertEquals(
                List.of(
                        "slurm.conf:4 KillWait: 'soon' is not a possible value.",
                        "slurm.conf:5 CPUs: 'many' is not a possible value.",
                        "slurm.conf:6 'words' is not a Key=value setting.",
                        "slurm.conf:7 The file 'gone' cannot be read: No such file."),
                found(Finding.Kind.ERROR, """
                        KillWait=soon
                        NodeName=x CPUs=many
                        NodeName=y Reason=two words
                        Include gone
                        PartitionName=p Nodes=x,y
                        KillWait=5
                        """));
    }

    @Test
    void eachFlagIsJudgedByItself() {
        String line = "SchedulerParameters=bf_continue,,BF_WINDOW=60,pack_serial_at_end";
        assertTrue(found(Finding.Kind.HONOURED, line).contains("SchedulerParameters=bf_window"));
        assertEquals(List.of("SchedulerParameters=bf_continue"), found(Finding.Kind.NEEDLESS, line));
        assertEquals(List.of("SchedulerParameters=pack_serial_at_end"), found(Finding.Kind.UNSUPPORTED, line));
        assertEquals(Duration.ofHours(1), check(line).config().scheduling().window());
    }

    @Test
    void anOldSitesKeysAndPluginsAreNoErrors() {
        assertEquals(List.of(), found(Finding.Kind.ERROR, """
                ControlMachine=head FastSchedule=1 CacheGroups=0 SchedulerAuth=42 CheckpointType=checkpoint/blcr
                MpiDefault=openmpi SchedulerType=sched/wiki2 JobCompType=jobcomp/mysql TopologyPlugin=topology/3d_torus
                Licenses=solver*4,viewer MaxArraySize=4k
                """));
    }

    @Test
    void wildcardsIncludeFilesInOrderOrNone() {
        files.put("conf.d/1.conf", "KillWait=1\nMinJobAge=1");
        files.put("conf.d/2.conf", "KillWait=2");
        ClusterConfig config = load("Include conf.d/*.conf\nInclude empty.d/*");
        assertEquals(
                List.of(2L, 1L),
                List.of(config.killWait().toSeconds(), config.minJobAge().toSeconds()));
    }

    @Test
    void prologsAddUpAndTheirOwnTimeoutWins() {
        Hooks hooks = load("PrologTimeout=5\nPrologEpilogTimeout=9\nProlog=/a\nProlog=/b/*")
                .hooks();
        assertEquals(List.of("/a", "/b/*"), hooks.prologs());
        assertEquals(
                List.of(5L, 9L),
                List.of(hooks.prologTimeout().toSeconds(), hooks.epilogTimeout().toSeconds()));
    }

    @Test
    void theLastLineOfFlagsReplacesTheEarlier() {
        assertEquals(
                Set.of(Access.Private.USAGE),
                load("PrivateData=jobs\nPrivateData=usage").access().privateData());
    }

    @Test
    void cgroupConfConstrainsOnlyUnderTaskCgroup() {
        files.put("cgroup.conf", "CgroupAutomount=yes\nConstrainRAMSpace=yes\nAllowedRAMSpace=101.5");
        assertEquals(Confinement.NONE, check("").config().confinement());
        assertEquals(1, found(Finding.Kind.WARNING, "").size());
        assertEquals(
                Confinement.NONE.withCgroups(true).withMemory(true).withAllowedRamPercent(101.5),
                load("TaskPlugin=task/cgroup").confinement());
    }

    @Test
    void gresConfGivesDevicesToTheNodesThatHaveTheResource() {
        files.put(
                "gres.conf",
                "AutoDetect=nvml\nName=gpu Type=a100 File=/dev/nvidia0\nNodeName=g[2-9] Name=gpu File=/dev/nvidia[2-3]");
        assertEquals(
                List.of("", "", "", "", "/dev/nvidia0", "/dev/nvidia0 /dev/nvidia2 /dev/nvidia3"),
                load("").nodes().stream()
                        .map(node -> node.devices().stream()
                                .map(device -> device.files().getFirst())
                                .collect(Collectors.joining(" ")))
                        .toList());
    }

    @Test
    void aSwitchHasEveryNodeBeneathIt() {
        files.put(
                "topology.conf", "SwitchName=top Switches=s[0-1]\nSwitchName=s0 Nodes=g1\nSwitchName=s1 Nodes=n[1-2]");
        assertEquals(Topology.FLAT, load("").topology());
        assertEquals(
                new Topology.Switch("top", 1, List.of("n1", "n2", "g1"), List.of("s0", "s1")),
                load("TopologyPlugin=topology/tree").topology().switches().getFirst());
    }

    @Test
    void aTreeWithACycleOrAMissingSwitchIsAnError() {
        files.put("topology.conf", "SwitchName=a Switches=b\nSwitchName=b Switches=a,c");
        assertEquals(
                List.of("topology.conf:2 The switch 'a' is beneath itself.", "topology.conf:2 There is no switch 'c'."),
                found(Finding.Kind.ERROR, "TopologyPlugin=topology/tree"));
    }

    @Test
    void aNodeThatJoinsBelongsToPartitionsOfAllNodesOrOfItsFeature() {
        List<Partition> partitions = load("""
                NodeSet=large Feature=big
                PartitionName=large Nodes=large
                PartitionName=listed Nodes=g[1-2]
                NodeSet=every Nodes=ALL
                PartitionName=every Nodes=every
                """).partitions();
        NodeConfig joined = NodeConfig.local("new", 1, 1).withFeatures(Set.of("big"));
        assertEquals(
                List.of(true, true, false, true),
                partitions.stream().map(partition -> partition.takesIn(joined)).toList());
    }

    @Test
    void aPartitionsLongerSuspendTimeWinsAndSomeNodesAreSpared() {
        ClusterConfig config = load("""
                SuspendProgram=/s ResumeProgram=/r SuspendTime=60 SuspendExcNodes=n[1,3-4]:2,large
                NodeSet=large Feature=big
                PartitionName=slow Nodes=n1 SuspendTime=600
                """);
        assertEquals(
                Duration.ofMinutes(1),
                config.power().suspendTime(config.partitions().subList(0, 1)));
        assertEquals(Duration.ofMinutes(10), config.power().suspendTime(config.partitions()));
        assertEquals(
                List.of(new Power.Spared(List.of("n1", "n3", "n4"), 2), new Power.Spared(List.of("g1", "g2"), 2)),
                config.power().sparedNodes());
    }

    @Test
    void aWeightsSuffixSaysHowManyUnitsItIsFor() {
        assertEquals(
                Map.of("cpu", 1.0, "mem", 0.25 / 1024, "gres/gpu", 2.0, "license/x", 1.0),
                PriorityKeys.tresWeights("CPU=1.0,Mem=.25G,GRES/gpu=2,license/x=1024K"));
    }

    @Test
    void badValuesOfTheNewerKeysAreNamed() {
        assertTable(line -> found(Finding.Kind.ERROR, line).getFirst(), """
                EventBackend=epoll,kqueue => slurm.conf:4 EventBackend: 'kqueue' is not a possible value.
                NodeName="x CPUs=2" => slurm.conf:4 'CPUs=2' is not a possible value.
                SchedulerPolicy=fast => slurm.conf:4 SchedulerPolicy: 'fast' is not a possible value.
                PreemptMode=CANCEL,REQUEUE => slurm.conf:4 PreemptMode: 'CANCEL,REQUEUE' is not a possible value.
                RequeueExit=9-1 => slurm.conf:4 RequeueExit: '1' is not a possible value.
                PartitionName=p OverSubscribe=FORCE:0 => slurm.conf:4 OverSubscribe: '0' is not a possible value.
                NodeName=x CPUs=2 CoreSpecCount=2 => slurm.conf:4 CoreSpecCount or MemSpecLimit leaves nothing for jobs.
                """);
    }
}
