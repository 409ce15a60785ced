package sluice.core.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.step.Mpi;
import sluice.model.step.Program;
import sluice.model.step.Stdio;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;

class StepLayoutTest {
    private static final Gres GPU = new Gres("gpu", null, 1);
    private static final Resources ANY = Resources.NONE;

    private final List<Step> live = new ArrayList<>();
    private Job job = job(ANY, node("n1", 4, 0), node("n2", 4, 0), node("n3", 1, 0));

    /** The expected layouts are those of Slurm 22.05 in the same allocation. */
    @Test
    void unevenNodesGetTheRanksThatSlurmGivesThem() {
        assertEquals("[0, 1, 2, 3] [4, 5, 6, 7] [8]", ranks(ANY));
        assertEquals("[0, 1, 2] [3, 4] [5]", ranks(ANY.withTasks(6)));
        assertEquals("[0, 3, 5] [1, 4] [2]", ranks(ANY.withTasks(6).withDistribution(new Distribution.Cyclic())));
        assertEquals("[0, 1, 5, 6] [2, 3] [4]", ranks(ANY.withTasks(7).withDistribution(new Distribution.Plane(2))));
        assertEquals("[0, 1, 2, 3] [4] [5]", ranks(ANY.withTasks(6).withDistribution(new Distribution.Plane(4))));
        assertEquals(
                "[0, 1, 2, 3, 4] [5, 6, 7, 8, 9] [10, 11]",
                ranks(ANY.withTasks(12).withOvercommit(true)));
        assertEquals("[0, 2] [1]", ranks(ANY.withDistribution(new Distribution.Arbitrary(List.of("n1", "n2", "n1")))));
    }

    @Test
    void whatCanNeverFitIsRefusedForGoodEvenWhileOthersRun() {
        start(spec(ANY));
        assertEquals(Code.TOO_MANY_CPUS, refusal(ANY.withTasks(10)).code());
        assertEquals(
                Code.TOO_MANY_CPUS, refusal(ANY.withTasks(1).withCpusPerTask(5)).code());
        assertEquals(
                Code.INVALID_NODE_COUNT,
                refusal(ANY.withMinNodes(4).withMaxNodes(4)).code());
        assertEquals(
                Code.NODE_CONFIGURATION,
                refusal(ANY.withRequiredNodes(List.of("n4"))).code());
        assertEquals(
                Code.INVALID_GRES,
                refusal(ANY.withGres(GresRequest.NONE.withPerNode(List.of(GPU))))
                        .code());
        assertEquals(
                Code.MEMORY_OVER_LIMIT,
                refusal(ANY.withMemory(new Memory(Memory.Scope.NODE, 9000))).code());
        assertEquals(
                Code.OVER_LIMIT,
                refusal(ANY.withTasks(StepLayout.MAX_TASKS + 1).withOvercommit(true))
                        .code());
        String crowded = refusal(ANY.withTasks(100_000).withOvercommit(true)).cause();
        assertEquals("A step may have at most 4096 tasks on a node.", crowded);
    }

    @Test
    void aStepThatMustWaitLearnsWhichStepHoldsItsCpus() {
        start(spec(ANY));
        Refusal busy = refusal(ANY.withTasks(1));
        assertEquals(Code.NODES_BUSY, busy.code());
        assertEquals("Step 7.0 (work) holds the CPUs that it needs on n1.", busy.cause());
        assertEquals(1, start(spec(ANY.withTasks(1)).withOverlap(true)).size());
        assertEquals(3, start(spec(ANY).withKind(StepSpec.Kind.LAUNCHER)).size());
    }

    @Test
    void exactStepsFillTheJobAlthoughEachInheritsAllItsMemory() {
        var nodes = new ArrayList<String>();
        StepSpec small = spec(ANY.withTasks(1).withCpusPerTask(2)).withExact(true);
        for (int i = 0; i < 4; i++) nodes.add(start(small).getFirst().node());
        assertEquals(List.of("n1", "n1", "n2", "n2"), nodes);
        assertEquals(
                Code.NODES_BUSY, assertThrows(Refused.class, () -> start(small)).code());
    }

    @Test
    void relativeStartsAtThatNode() {
        List<StepShare> shares = start(spec(ANY.withTasks(1)).withRelative(1));
        assertEquals("n2", shares.getFirst().node());
    }

    @Property(seed = "20240501", tries = 300)
    void nothingIsHeldTwiceAndRanksAreAPermutation(@ForAll long seed) {
        var random = new Random(seed);
        live.clear();
        job = job(
                ANY.withGres(GresRequest.NONE.withPerNode(List.of(GPU))),
                node("n1", 1 + random.nextInt(8), 2),
                node("n2", 1 + random.nextInt(8), 4),
                node("n3", 1 + random.nextInt(8), 1));
        for (int i = 0; i < 30; i++) {
            if (!live.isEmpty() && random.nextInt(4) == 0) live.remove(random.nextInt(live.size()));
            StepSpec spec = randomSpec(random);
            try {
                List<Integer> ranks = start(spec).stream()
                        .flatMap(share -> share.ranks().stream())
                        .sorted()
                        .toList();
                assertEquals(
                        IntStream.range(0, spec.resources().tasks()).boxed().toList(), ranks);
            } catch (Refused refused) {
                if (refused.code() == Code.NODES_BUSY)
                    assertTrue(refused.refusal().cause().contains(" (work)"));
                else assertThrows(Refused.class, () -> StepLayout.plan(job, List.of(), spec));
            }
            Objects.requireNonNull(job.run()).allocation().shares().forEach(this::assertNotOverdrawn);
        }
    }

    private void assertNotOverdrawn(NodeShare whole) {
        int cpus = 0;
        long memoryMiB = 0;
        var devices = new HashSet<>(whole.gpus());
        for (Step step : live) {
            for (StepShare share : step.shares()) {
                if (!step.holdsResources() || !share.node().equals(whole.node())) continue;
                cpus += share.resources().cpus();
                if (Objects.requireNonNull(step.spec()).resources().memory() != null) {
                    memoryMiB += share.resources().memoryMiB();
                }
                for (Integer device : share.resources().gpus()) assertTrue(devices.remove(device));
            }
        }
        assertTrue(cpus <= whole.cpus());
        assertTrue(memoryMiB <= whole.memoryMiB());
    }

    private static StepSpec randomSpec(Random random) {
        List<Gres> gpus = List.of(new Gres("gpu", null, 1 + random.nextInt(3)));
        GresRequest none = GresRequest.NONE;
        List<GresRequest> gres = List.of(
                none, none.withDeclined(true), none.withPerNode(gpus), none.withPerJob(gpus), none.withPerTask(gpus));
        List<Distribution> distributions =
                List.of(Distribution.DEFAULT, new Distribution.Cyclic(), new Distribution.Plane(2));
        int nodes = random.nextInt(3);
        Resources resources = ANY.withTasks(1 + random.nextInt(5))
                .withMinNodes(nodes)
                .withMaxNodes(nodes == 0 ? 0 : nodes + random.nextInt(2))
                .withCpusPerTask(random.nextInt(3))
                .withOvercommit(random.nextInt(5) == 0)
                .withMemory(
                        random.nextBoolean()
                                ? null
                                : new Memory(List.of(Memory.Scope.values()).get(random.nextInt(3)), 300))
                .withGres(gres.get(random.nextInt(gres.size())))
                .withDistribution(distributions.get(random.nextInt(distributions.size())));
        return spec(resources).withExact(random.nextInt(4) > 0).withOverlap(random.nextInt(8) == 0);
    }

    private String ranks(Resources resources) {
        return StepLayout.plan(job, live, spec(resources)).stream()
                .map(share -> share.ranks().toString())
                .collect(Collectors.joining(" "));
    }

    private Refusal refusal(Resources resources) {
        return assertThrows(Refused.class, () -> start(spec(resources))).refusal();
    }

    private List<StepShare> start(StepSpec spec) {
        List<StepShare> shares = StepLayout.plan(job, live, spec);
        live.add(Step.starting(new StepKey(job.id(), 0, new StepId(live.size())), spec, null, shares, Instant.EPOCH));
        return shares;
    }

    private static StepSpec spec(Resources resources) {
        var program = new Program(
                List.of(), "/", 0, List.of(), Stdio.RELAYED, 0, null, null, null, null, Mpi.NONE, false, 0, null);
        return new StepSpec(
                "work", StepSpec.Kind.TASKS, resources, false, false, null, TimeLimit.UNLIMITED, "srun work", program);
    }

    private static NodeShare node(String name, int cpus, int gpus) {
        var devices = new GresShare(
                new Gres("gpu", "a100", gpus), IntStream.range(0, gpus).boxed().toList());
        return new NodeShare(name, cpus, cpus, 1000, gpus == 0 ? List.of() : List.of(devices));
    }

    private static Job job(Resources resources, NodeShare... shares) {
        JobSpec spec = JobSpec.plain("job", new Origin("host", "/", "salloc", 1), new Work.Interactive(true))
                .withResources(resources);
        Run run = Run.starting(new Allocation("main", List.of(shares)), Instant.EPOCH);
        return JobBuilder.builder()
                .id(new JobId(7))
                .owner(new User(1000, "ada", 1000, "ada"))
                .spec(spec)
                .dependency(Dependency.NONE)
                .submitted(Instant.EPOCH)
                .phase(new Phase.Running(run))
                .build();
    }
}
