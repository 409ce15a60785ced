package sluice.node.confine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.model.config.Confinement;
import sluice.model.job.JobId;
import sluice.model.refusal.Refused;
import sluice.model.step.CpuBinding;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.node.spool.StepPlace;

class CpusTest extends MadeUpMachine {
    @Test
    void jobsGetWholeCoresFirstAndOneSocketIfTheyFit() throws IOException {
        assertEquals("[[0]]", cpusOf(batch(1, share(1, 1, 0))));
        assertEquals("[[2, 6, 3, 7]]", cpusOf(batch(2, share(1, 4, 0))));
        assertEquals("[[1]]", cpusOf(batch(3, share(1, 1, 0))));
        assertEquals("[[4, 5]]", cpusOf(batch(4, share(1, 2, 0))));
        confiner().release(batchOf(2));
        assertEquals("[[2, 6]]", cpusOf(batch(5, share(1, 2, 0))));
    }

    @Test
    void aNodeThatClaimsMoreCpusThanThereAreSharesTheLeastBusy() throws IOException {
        assertEquals("[[0, 4, 1, 5, 2, 6, 3, 7]]", cpusOf(batch(1, share(1, 64, 0))));
        assertEquals("[[0, 4]]", cpusOf(batch(2, share(1, 2, 0))));
        assertEquals("[[1, 5]]", cpusOf(batch(3, share(1, 2, 0))));
    }

    @Test
    void aJobTakesThePlaceOfOneThatIsSuspended() throws IOException {
        batch(1, share(1, 4, 0));
        String second = cpusOf(batch(2, share(1, 4, 0)));
        confiner().pace(batchOf(2), true);
        assertEquals(second, cpusOf(batch(3, share(1, 4, 0))));
    }

    @Test
    void stepsThatRunTogetherDivideTheirJobsCpus() throws IOException {
        batch(1, share(1, 2, 0));
        assertEquals("[[2, 6]]", cpusOf(step(2, 0, share(2, 4, 0), share(1, 2, 0), 2, "")));
        assertEquals("[[3, 7]]", cpusOf(step(2, 1, share(2, 4, 0), share(1, 2, 0), 2, "")));
    }

    @Test
    void aNodeThatCountsCoresGivesTheirThreadsAndKeepsTheSystems() throws IOException {
        node = node.withCpus(4)
                .withSockets(2)
                .withCoresPerSocket(2)
                .withThreadsPerCore(2)
                .withSystemCores(1);
        assertEquals("[[0, 4, 1, 5]]", cpusOf(batch(1, share(1, 2, 0))));
        assertEquals("[[2, 6]]", cpusOf(batch(2, share(1, 1, 0))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | 1 | none               | [[0, 4, 1, 5, 2, 6, 3, 7], [0, 4, 1, 5, 2, 6, 3, 7]]
            3 | 1 | threads            | [[0], [4], [1]]
            3 | 1 | cores              | [[0, 4], [1, 5], [2, 6]]
            2 | 3 | cores              | [[0, 4, 1, 5], [2, 6, 3, 7]]
            5 | 1 | cores              | [[0, 4], [0, 4], [1, 5], [1, 5], [2, 6]]
            2 | 1 | sockets            | [[0, 4, 1, 5], [2, 6, 3, 7]]
            2 | 1 | ldoms              | [[0, 4, 1, 5], [2, 6, 3, 7]]
            2 | 4 | rank               | [[0], [4]]
            4 | 1 | map_cpu:7*2,0x3    | [[7], [7], [3], [7]]
            2 | 1 | MASK_CPU:0x03,c0,q | [[0, 1], [6, 7]]
            1 | 1 | map_ldom:1         | [[2, 6, 3, 7]]
            4 | 1 | quiet              | [[0, 4], [1, 5], [2, 6], [3, 7]]
            4 | 2 | quiet              | [[0, 4], [1, 5], [2, 6], [3, 7]]
            """)
    void tasksAreDealtTheStepsCpus(int tasks, int cpusPerTask, String binding, String dealt) throws IOException {
        assertEquals(dealt, cpusOf(step(1, 0, share(tasks, 8, 0), share(tasks, 8, 0), cpusPerTask, binding)));
    }

    @Test
    void tasksAreToldTheirBinding() throws IOException {
        assertEquals(
                Map.of(
                        "SLURM_CPU_BIND_TYPE", "mask_cpu:",
                        "SLURM_CPU_BIND_LIST", "0x11,0x22",
                        "SLURM_CPU_BIND_VERBOSE", "verbose"),
                step(1, 0, share(2, 4, 0), share(2, 4, 0), 1, "cores,v").bindingVariables());
    }

    @Test
    void aMapGetsTheCpusThatItNamesUnlessAnotherJobHasThem() throws IOException {
        assertEquals("[[6]]", cpusOf(step(1, 0, share(1, 1, 0), share(1, 1, 0), 1, "map_cpu:6")));
        var refusal = assertThrows(IOException.class, () -> step(2, 0, share(1, 1, 0), share(1, 1, 0), 1, "map_cpu:6"));
        assertTrue(refusal.getMessage().startsWith("CPU binding outside of job step allocation"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"foo", "map_cpu:", "map_cpu:a", "mask_cpu:0", "map_cpu:9999", "map_cpu:0*999999", "cores,1"})
    void aMalformedBindingIsRefused(String binding) {
        assertThrows(Refused.class, () -> CpuBinding.parse(binding));
    }

    @Test
    void withASlurmConfThatNamesNoTaskPluginNothingIsHeldOrBound() throws IOException {
        config = config.withConfinement(Confinement.NONE);
        Confined step = step(1, 0, share(1, 1, 100), share(1, 1, 100), 1, "v,cores");
        assertEquals("[]", cpusOf(step));
        assertEquals(0, step.cell().memory().sampledLimitBytes());
    }

    @Test
    void withoutASlurmConfAJobIsHeldToCoresOnlyIfItNamedACount() throws IOException {
        config = config.withDetected(true);
        assertEquals("[]", cpusOf(batch(1, share(1, 1, 0))));
        asked = asked.withTasks(2);
        assertEquals("[[0, 4], [0, 4]]", cpusOf(step(2, 0, share(2, 2, 0), share(2, 2, 0), 1, "")));
    }

    private static StepPlace batchOf(int job) {
        return new StepPlace("n1", new StepKey(new JobId(job), 0, StepId.BATCH));
    }
}
