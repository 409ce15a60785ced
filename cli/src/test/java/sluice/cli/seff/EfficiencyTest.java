package sluice.cli.seff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.dependency.Dependency;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.step.Usage;
import sluice.model.step.Usage.Spread;
import sluice.model.user.User;

class EfficiencyTest {
    private static final Instant START = Instant.parse("2030-05-06T12:00:00Z");
    private static final long MIB = 1 << 20;

    @Test
    void cpuTimeIsSummedOverStepsAndMemoryIsTheHungriestSteps() {
        List<Usage> steps = List.of(task(10, 300), task(95, 256).plus(task(95, 256)));
        assertEquals("""
                Job ID: 12
                Cluster: testbed
                User/Group: ada/staff
                State: COMPLETED (exit code 0)
                Nodes: 1
                Cores per node: 4
                CPU Utilized: 00:03:20
                CPU Efficiency: 50.00% of 00:06:40 core-walltime
                Job Wall-clock time: 00:01:40
                Memory Utilized: 512.00 MB (estimated maximum)
                Memory Efficiency: 25.00% of 2.00 GB (2.00 GB/node)
                """, new Efficiency(ranFor100Seconds(2048), steps, START).report("testbed"));
    }

    @Test
    void aJobThatReservedNoMemoryHasNoMemoryEfficiency() {
        String report = new Efficiency(ranFor100Seconds(0), List.of(task(1, 3)), START).report("testbed");
        assertTrue(
                report.endsWith("3.00 MB\nMemory Efficiency: not available, as the job reserved no memory\n"), report);
    }

    private static Usage task(int cpuSeconds, long residentMiB) {
        Spread none = Spread.of(0, "n1", 0);
        return new Usage(
                1,
                Duration.ofSeconds(cpuSeconds),
                Duration.ZERO,
                none,
                Spread.of(residentMiB * MIB, "n1", 0),
                none,
                none,
                none,
                none);
    }

    private static Job ranFor100Seconds(long memoryMiB) {
        var allocation = new Allocation("main", List.of(new NodeShare("n1", 2, 4, memoryMiB, List.of())));
        return JobBuilder.builder()
                .id(new JobId(12))
                .owner(new User(1000, "ada", 50, "staff"))
                .spec(JobSpec.plain("work", new Origin("login", "/home/ada", "salloc", 1), new Work.Interactive(false)))
                .dependency(Dependency.NONE)
                .submitted(START)
                .phase(new Phase.Ended(
                        Run.starting(allocation, START), Ending.of(JobState.COMPLETED, START.plusSeconds(100))))
                .build();
    }
}
