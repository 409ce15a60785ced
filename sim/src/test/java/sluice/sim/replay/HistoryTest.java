package sluice.sim.replay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.sim.replay.Traces.waits;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.text.Text;
import sluice.sim.replay.Omissions.Omission;
import sluice.sim.trace.SacctListing;

class HistoryTest {
    @Test
    void theRecordedScheduleHasTheRealWaitsOfTheJobsThatRanAndEnded() {
        SacctListing history = read(row(1, "main", 100, 130, 60, "cpu=2,node=1")
                + "2|a|1|ada|1|lab|lab|normal|main|100|Unknown|Unknown|0|60|||||\n"
                + "3|a|1|ada|1|lab|lab|normal|main|100|None|140|0|60|||||\n");
        assertEquals(List.of(30L), waits(history.recorded()));
        assertEquals(
                List.of(new Omission("not yet ended", 1), new Omission("never started", 1)),
                history.log().dropped());
    }

    @Test
    void jobsWaitForTheOtherClustersGpusAndMemory() {
        String gpus = row(1, "main", 0, 0, 60, "cpu=1,gres/gpu=2,mem=100M,node=1")
                + row(2, "main", 0, 0, 60, "cpu=1,gres/gpu=1,mem=3000M,node=1");
        String nodes = "GresTypes=gpu\nPartitionName=main Nodes=ALL\nNodeName=n1 CPUs=4 ";
        assertEquals(List.of(0L, 0L), waits(replay(gpus, nodes + "RealMemory=4000 Gres=gpu:3")));
        assertEquals(List.of(0L, 60L), waits(replay(gpus, nodes + "RealMemory=4000 Gres=gpu:2")));
        assertEquals(List.of(0L, 60L), waits(replay(gpus, nodes + "RealMemory=3000 Gres=gpu:3")));
    }

    @Test
    void gpusThatCameWithAnExclusiveNodeAreNotAskedFor() {
        Schedule schedule = replay(
                "1|a|1|ada|1|lab|lab|normal|main|0|0|9|9|60|cpu=1,node=1|cpu=4,gres/gpu=2,node=1|||\n",
                "NodeName=n1 CPUs=8\nPartitionName=main Nodes=ALL");
        assertEquals(4, schedule.jobs().getFirst().cpus());
    }

    @Test
    void aJobThatIsPreemptedRunsItsFullTimeAndTheRestCountsAsWaiting() {
        String jobs = row(1, "low", 0, 0, 100, "cpu=4,node=1") + row(2, "high", 30, 30, 20, "cpu=4,node=1");
        String cluster = """
                PreemptType=preempt/partition_prio
                NodeName=n1 CPUs=4
                PartitionName=low Nodes=ALL
                PartitionName=high Nodes=ALL PriorityTier=2
                """;
        assertEquals(List.of(20L, 0L), waits(replay(jobs, cluster + "PreemptMode=SUSPEND,GANG")));
        assertEquals(List.of(50L, 0L), waits(replay(jobs, cluster + "PreemptMode=REQUEUE")));
    }

    @Test
    void aJobWhoseShapeNoLongerFitsTakesItsCpusOnAnyNodes() {
        Schedule schedule = replay(
                row(1, "main", 0, 0, 60, "cpu=8,mem=800M,node=1"),
                "NodeName=n[1-2] CPUs=4 RealMemory=400\nPartitionName=main Nodes=ALL");
        assertEquals(8, schedule.jobs().getFirst().cpus());
    }

    @Test
    void jobsThatTheOtherClusterCannotRunAreCountedWithTheirReasons() {
        Schedule schedule = replay(
                row(1, "gone", 0, 0, 60, "cpu=1,node=1") + row(2, "main", 0, 0, 60, "cpu=1,node=1"),
                "NodeName=n1 CPUs=4\nPartitionName=main Nodes=ALL MaxTime=5");
        assertEquals(List.of(), schedule.jobs());
        assertTrue(schedule.unserved().getFirst().reason().matches("refused: .*gone.*"), schedule::toString);
        assertEquals(
                new Omission("never started: PartitionTimeLimit", 1),
                schedule.unserved().getLast());
    }

    private static String row(int id, String partition, long eligible, long start, long run, String given) {
        return "%d|two\nlines|1|ada|1|lab|lab|normal|%s|%d|%d|%d|%d|60|%s|%s|||\n"
                .formatted(id, partition, eligible, start, start + run, run, given, given);
    }

    private static SacctListing read(String listing) {
        return SacctListing.read(new ByteArrayInputStream(Text.encode(listing)), "|", 8);
    }

    private static Schedule replay(String listing, String slurmConf) {
        ClusterConfig config = SlurmConf.parse("other.conf", Text.encode(slurmConf), _ -> new byte[0])
                .config();
        return Replay.run("other", Machines.replayable(config), read(listing).log(), _ -> {});
    }
}
