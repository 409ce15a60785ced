package sluice.model.environment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.user.User;

class JobVariablesTest {
    private static final Instant START = Instant.ofEpochSecond(1000);

    @Test
    void withoutATaskCountThereIsASlotForEachTaskThatFits() {
        Map<String, String> variables = variables(job(7, Resources.NONE.withCpusPerTask(2)));
        assertNull(variables.get("SLURM_NTASKS"));
        assertEquals("2(x2)", variables.get("SLURM_TASKS_PER_NODE"));
        assertEquals("4(x2)", variables.get("SLURM_JOB_CPUS_PER_NODE"));
        assertEquals("n[1-2]", variables.get("SLURM_JOB_NODELIST"));
        assertEquals("cpu=2", variables.get("SLURM_TRES_PER_TASK"));
    }

    @Test
    void tasksPerNodeAlsoSetsTheTaskCount() {
        Map<String, String> variables = variables(job(7, Resources.NONE.withTasksPerNode(1)));
        assertEquals("2", variables.get("SLURM_NTASKS"));
        assertEquals("1(x2)", variables.get("SLURM_TASKS_PER_NODE"));
    }

    @Test
    void memoryIsNamedForItsScopeAndZeroMeansWhatTheNodesGave() {
        Resources perCpu = Resources.NONE.withMemory(new Memory(Memory.Scope.CPU, 300));
        assertEquals("300", variables(job(7, perCpu)).get("SLURM_MEM_PER_CPU"));
        assertNull(variables(job(7, perCpu)).get("SLURM_MEM_PER_NODE"));
        assertEquals(
                "8000",
                variables(job(7, Resources.NONE.withMemory(new Memory(Memory.Scope.NODE, 0))))
                        .get("SLURM_MEM_PER_NODE"));
    }

    @Test
    void eachComponentOfAHeterogeneousJobHasItsOwnSet() {
        List<Job> components = List.of(job(7, Resources.NONE), job(8, Resources.NONE.withCpusPerTask(4)));
        Map<String, String> variables = JobVariables.of(components.getFirst(), components, "testbed");
        assertEquals("2", variables.get("SLURM_HET_SIZE"));
        assertEquals("8", variables.get("SLURM_JOB_ID_HET_GROUP_1"));
        assertEquals("4", variables.get("SLURM_CPUS_PER_TASK_HET_GROUP_1"));
        assertNull(variables.get("SLURM_CPUS_PER_TASK"));
    }

    @Test
    void aChildJobInheritsNoneOfTheseButKeepsTheUsersOwn() {
        Job job = job(7, Resources.NONE.withTasks(2).withOvercommit(true).withDistribution(new Distribution.Plane(2)))
                .withRestarts(1);
        JobVariables.of(job, List.of(job), "testbed")
                .keySet()
                .forEach(name -> assertTrue(JobVariables.describesAllocation(name), name));
        for (String name : List.of("PATH", "SLURM_TIME_FORMAT", "SLURM_CONF", "SBATCH_PARTITION")) {
            assertFalse(JobVariables.describesAllocation(name), name);
        }
    }

    private static Map<String, String> variables(Job job) {
        return JobVariables.of(job, List.of(), "testbed");
    }

    private static Job job(int id, Resources asked) {
        var shares = List.of(new NodeShare("n1", 1, 4, 8000, List.of()), new NodeShare("n2", 1, 4, 8000, List.of()));
        return JobBuilder.builder()
                .id(new JobId(id))
                .owner(new User(1000, "ada", 100, "users"))
                .spec(JobSpec.plain("probe", new Origin("desk", "/home/ada", "", 1), new Work.Interactive(true))
                        .withResources(asked))
                .phase(new Phase.Running(Run.starting(new Allocation("main", shares), START)))
                .build();
    }
}
