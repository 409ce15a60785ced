package sluice.sim.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdateBuilder;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Hooks;
import sluice.model.config.Liveness;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.Power;
import sluice.model.config.PowerTimes;
import sluice.model.config.Scheduling;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.StepSpec;
import sluice.model.text.Bytes;
import sluice.model.time.TimeLimit;

/** Makes up what users ask: jobs of many shapes, and what they then do to them. */
final class Workload {
    static final List<String> NODES = List.of("n1", "n2", "n3");
    static final ClusterConfig CONFIG = ClusterConfig.DEFAULTS
            .withGresTypes(Set.of(Gres.GPU))
            .withLicences(List.of(new Licence("solver", 3)))
            .withNodes(List.of(
                    NodeConfig.local("n1", 4, 4000),
                    NodeConfig.local("n2", 4, 4000),
                    NodeConfig.local("n3", 2, 8000).withGres(List.of(new Gres(Gres.GPU, "a", 2)))))
            .withPartitions(List.of(Partition.named("main").withNodes(NODES).withIsDefault(true)));

    /** Those that have joined, and so can be cut off. The other is on the controller's machine. */
    static final List<String> MEMBERS = List.of("n2", "n3");

    private static final Origin ORIGIN = new Origin("login", "/", "sbatch", 1);
    private static final Work BATCH =
            new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 0, List.of());
    private static final Blob CONTENT = new Blob(Bytes.of("#!/bin/sh\n"));

    private final SplittableRandom random;

    Workload(SplittableRandom random) {
        this.random = random;
    }

    /** The same nodes, under any policy, with or without power saving and each kind of hook. */
    ClusterConfig site() {
        var times = new PowerTimes(Duration.ofSeconds(20), Duration.ofSeconds(10), Duration.ofMinutes(10));
        Power saving =
                Power.OFF.withSuspendProgram("/off").withResumeProgram("/on").withTimes(times);
        return CONFIG.withLiveness(new Liveness(Duration.ofMinutes(2), pick(List.of(Liveness.Return.values()))))
                .withScheduling(Scheduling.DEFAULTS
                        .withPolicy(pick(List.of(Scheduling.Policy.values())))
                        .withDepth(pick(List.of(3, 500))))
                .withPower(random.nextInt(3) == 0 ? saving : Power.OFF)
                .withHooks(Hooks.NONE
                        .withPrologs(sometimes("/prolog"))
                        .withEpilogs(sometimes("/epilog"))
                        .withControllerPrologs(sometimes("/prolog")));
    }

    private List<String> sometimes(String program) {
        return random.nextInt(5) == 0 ? List.of(program) : List.of();
    }

    Command.Submit submission(String name, List<JobId> known) {
        boolean het = random.nextInt(12) == 0;
        ArraySpec array = !het && random.nextInt(4) == 0
                ? new ArraySpec(IndexSet.range(0, random.nextInt(6)), random.nextInt(3))
                : null;
        Dependency dependency = Dependency.NONE;
        if (!known.isEmpty() && random.nextInt(3) == 0) {
            dependency = Dependency.parse(
                    pick(List.of("after", "afterok", "afterany", "afternotok", "aftercorr")) + ":" + pick(known));
        }
        var components = new ArrayList<Command.Component>();
        components.add(new Command.Component(
                spec(name, het ? Resources.NONE : resources()), array, dependency, random.nextInt(10) == 0));
        if (het)
            components.add(new Command.Component(
                    spec(name, Resources.NONE).withWork(new Work.Interactive(false)), null, Dependency.NONE, false));
        return new Command.Submit(components, CONTENT, CONTENT, false);
    }

    Command<?> interference(List<JobId> known) {
        JobId id = pick(known);
        if (random.nextInt(4) == 0) return step(id);
        JobRef target = random.nextInt(3) == 0
                ? new JobRef(id, IndexSet.of(random.nextInt(4), random.nextInt(4)), null, null)
                : JobRef.of(id);
        Action action = pick(List.of(
                new Action.Cancel(false),
                new Action.PutOnHold(true),
                new Action.Release(),
                new Action.Requeue(random.nextBoolean()),
                new Action.Top(),
                new Action.Update(JobUpdateBuilder.builder()
                        .limit(new TimeLimit(1 + random.nextInt(5)))
                        .build())));
        return new Command.Control(List.of(target), action);
    }

    private Command<?> step(JobId job) {
        Program program = ProgramBuilder.builder()
                .commands(List.of())
                .workDirectory("/")
                .limits(List.of())
                .stdio(Stdio.RELAYED)
                .build();
        var spec = new StepSpec(
                "step",
                StepSpec.Kind.TASKS,
                Resources.NONE,
                false,
                random.nextBoolean(),
                null,
                TimeLimit.UNLIMITED,
                "srun",
                program);
        return new Command.StartSteps(List.of(new Command.StepRequest(job, spec, CONTENT)));
    }

    private JobSpec spec(String name, Resources resources) {
        return JobSpec.plain(name, ORIGIN, BATCH)
                .withResources(resources)
                .withRequeue(random.nextBoolean())
                .withSurvivesNodeFailure(random.nextInt(4) == 0)
                .withKillOnInvalidDependency(random.nextBoolean())
                .withTiming(
                        random.nextBoolean()
                                ? Timing.NONE
                                : Timing.NONE.limitedTo(new TimeLimit(1 + random.nextInt(4))));
    }

    private Resources resources() {
        Resources memory = Resources.NONE.withMemory(new Memory(Memory.Scope.NODE, 500L * (1 + random.nextInt(7))));
        return pick(List.of(
                Resources.NONE,
                memory,
                memory.withCpusPerTask(1 + random.nextInt(4)),
                Resources.NONE.withLicences(List.of(new Licence("solver", 1 + random.nextInt(3)))),
                Resources.NONE.withTasks(1 + random.nextInt(10)),
                memory.withMinNodes(2).withMaxNodes(2 + random.nextInt(2)),
                Resources.NONE.withSharing(Resources.Sharing.EXCLUSIVE),
                Resources.NONE.withGres(
                        GresRequest.NONE.withPerJob(List.of(new Gres(Gres.GPU, null, 1 + random.nextInt(2)))))));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
