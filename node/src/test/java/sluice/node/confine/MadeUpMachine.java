package sluice.node.confine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Confinement;
import sluice.model.config.NodeConfig;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.node.NodeOrder;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.step.CpuBinding;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;
import sluice.node.protocol.Cell;
import sluice.node.user.Owner;
import sluice.node.user.Owners;

/** Plain files in place of /proc and /sys. Two sockets have two cores each, and CPU n + 4 is the second thread of core n. */
abstract class MadeUpMachine {
    @TempDir
    Path root;

    ClusterConfig config = ClusterConfig.DEFAULTS.withConfinement(Confinement.ALL);
    NodeConfig node = NodeConfig.local("n1", 8, 1000);
    Resources asked = Resources.NONE;
    private Confiner confiner;

    @BeforeEach
    void describeProcessors() throws IOException {
        write(
                "proc/self/status",
                "Uid:\t" + Owners.OWN_UID + "\t0\nCapEff:\t000001ffffffffff\nCpus_allowed_list:\t0-7\n");
        for (int cpu = 0; cpu < 8; cpu++) {
            String topology = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
            write(topology + "thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4) + "\n");
            write(topology + "physical_package_id", cpu % 4 / 2 + "\n");
        }
    }

    Confiner confiner() throws IOException {
        if (confiner == null) confiner = new Confiner(root, root, List.of(node), () -> config);
        return confiner;
    }

    static NodeShare share(int tasks, int cpus, long memoryMiB) {
        return new NodeShare("n1", tasks, cpus, memoryMiB, List.of());
    }

    Confined batch(int job, NodeShare share) throws IOException {
        return confine(new StepKey(new JobId(job), 0, StepId.BATCH), null, share, share);
    }

    Confined step(int job, int step, NodeShare ofJob, NodeShare ofStep, int cpusPerTask, String binding)
            throws IOException {
        var program =
                ProgramBuilder.builder().cpuBinding(CpuBinding.parse(binding)).build();
        Resources resources = Resources.NONE.withCpusPerTask(cpusPerTask);
        var spec =
                new StepSpec("a", StepSpec.Kind.TASKS, resources, true, false, null, TimeLimit.UNLIMITED, "", program);
        return confine(new StepKey(new JobId(job), 0, new StepId(step)), spec, ofJob, ofStep);
    }

    private Confined confine(StepKey key, StepSpec spec, NodeShare ofJob, NodeShare ofStep) throws IOException {
        Job job = JobBuilder.builder()
                .id(key.job())
                .owner(new User(1, "ada", 1, "ada"))
                .spec(JobSpec.plain("a", new Origin("desk", "/", "", 1), new Work.Interactive(true))
                        .withResources(asked))
                .phase(new Phase.Running(Run.starting(new Allocation("main", List.of(ofJob)), Instant.EPOCH)))
                .build();
        var share =
                new StepShare(ofStep, IntStream.range(0, ofStep.tasks()).boxed().toList());
        Step step = Step.starting(key, spec, null, List.of(share), Instant.EPOCH);
        return confiner()
                .confine(
                        new NodeOrder.Launch("n1", job, step, List.of(), null, "c", Duration.ZERO, Duration.ZERO),
                        new Owner(false, 1, 1, List.of()));
    }

    /** Each task's. */
    static String cpusOf(Confined step) {
        return step.cell().bindings().stream().map(Cell.Binding::cpus).toList().toString();
    }

    void write(String path, String content) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), content);
    }
}
