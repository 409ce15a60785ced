package sluice.cli.srun;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.request.JobRequest;
import sluice.model.config.Leniency;
import sluice.model.config.NodeConfig;
import sluice.model.feature.Constraint;
import sluice.model.job.Job;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;

/**
 * What a step asks of its job. The options that sized a job of srun's own have done their work, so its step takes the
 * job as it is. Inside another job, what the user wrote is reconciled with what the job's variables brought.
 */
final class StepSize {
    private final Context context;
    private final SrunSettings settings;
    private final JobRequest request;
    private final Job job;
    /** Other parts of the step run in the same job, so this one takes no more nodes than it needs. */
    private final boolean sharesJob;

    StepSize(Context context, SrunSettings settings, Job job, boolean sharesJob) {
        this.context = context;
        this.settings = settings;
        this.request = settings.request;
        this.job = job;
        this.sharesJob = sharesJob;
    }

    /** Only a count of CPUs that the user wrote implies --exact; one that came from the job does not. */
    boolean exact() {
        return settings.exact
                || request.isExplicit("cpus-per-task")
                || request.isExplicit("cpus-per-gpu")
                || (request.isExplicit("tres-per-task")
                        && request.text("tres-per-task").orElse("").contains("cpu"))
                || (settings.job != null && request.has("exclusive"));
    }

    Resources resources() {
        if (settings.job == null) return ofOwnJob();
        if (request.isExplicit("begin")) request.complain("--begin is ignored because nodes are already allocated.");
        Resources asked = withNodes(withoutInherited(withoutForeignNames(request.resources())));
        if (settings.launcher) return forLauncher(asked);
        return withTasksPerNodeChecked(withTasksForGpus(asked));
    }

    private Resources ofOwnJob() {
        Resources asked = job.spec().resources();
        boolean fillsCpus =
                asked.tasks() == 0 && asked.tasksPerNode() == 0 && asked.gres().isEmpty();
        return Resources.NONE
                .with()
                .tasks(fillsCpus ? 0 : job.size().tasks())
                .tasksPerNode(asked.overcommit() && asked.tasks() > 0 ? 0 : asked.tasksPerNode())
                .cpusPerTask(asked.cpusPerTask())
                .gres(GresRequest.NONE
                        .withCpusPerGpu(asked.gres().cpusPerGpu())
                        .withTasksPerGpu(asked.gres().tasksPerGpu())
                        .withPerTask(asked.gres().perTask()))
                .overcommit(asked.overcommit())
                .distribution(
                        asked.distribution() instanceof Distribution.Default
                                ? new Distribution.Block(false)
                                : asked.distribution())
                .build();
    }

    /** What the job was spared comes back through its variables, and has had its warning. */
    private Resources withoutForeignNames(Resources asked) {
        var leniency = new Leniency(context.cluster().config());
        Resources adapted = leniency.adapt(asked);
        if (Stream.of("constraint", "gres", "gpus", "gpus-per-node", "gpus-per-task", "nodelist")
                .anyMatch(request::isExplicit)) {
            leniency.warning().ifPresent(request::warn);
        }
        return adapted;
    }

    /** The job's own totals, coming back through its variables, mean "what the job has" and claim nothing. */
    private Resources withoutInherited(Resources asked) {
        Resources ofJob = job.spec().resources();
        Memory jobMemory = ofJob.memory();
        boolean memoryInherited = Stream.of("mem", "mem-per-cpu", "mem-per-gpu").noneMatch(request::isExplicit)
                && (jobMemory == null || jobMemory.mib() == 0 || jobMemory.equals(asked.memory()));
        GresRequest gres = asked.gres();
        if (!request.isExplicit("gpus") && gres.perJob().equals(ofJob.gres().perJob()))
            gres = gres.withPerJob(List.of());
        if (!request.isExplicit("gpus-per-node")
                && !request.has("gres")
                && gres.perNode().equals(ofJob.gres().perNode())) {
            gres = gres.withPerNode(List.of());
        }
        boolean noneWanted = gres.isEmpty()
                && Stream.of("gres", "gpus", "gpus-per-node", "gpus-per-task").anyMatch(request::isExplicit);
        return asked.withMemory(memoryInherited ? null : asked.memory())
                .withGres(gres.withDeclined(gres.declined() || noneWanted));
    }

    /** Without -N a step has all the job's nodes, or one for each task, even if -w names only some. */
    private Resources withNodes(Resources asked) {
        Resources step = asked.withExcludedNodes(excludedNodes(asked));
        if (asked.distribution() instanceof Distribution.Arbitrary) return step;
        int inJob = job.nodes().size();
        if (sharesJob && !request.isExplicit("nodes")) return onFewestNodes(step);
        if (!request.isExplicit("nodes")) {
            int nodes = inJob - (settings.relative == null ? 0 : Math.min(settings.relative, inJob - 1));
            if (asked.tasks() > 0 && asked.tasks() < nodes) {
                if (request.has("nodes")
                        && asked.tasks() >= asked.requiredNodes().size()) {
                    request.warn("can't run " + asked.tasks() + " processes on " + nodes + " nodes, setting nnodes to "
                            + asked.tasks());
                }
                nodes = asked.tasks();
            }
            if (!request.has("nodes") && !asked.requiredNodes().isEmpty())
                nodes = asked.requiredNodes().size();
            if (!request.has("nodes") || asked.constraint() != null) nodes = Math.clamp(usable(step), 1, nodes);
            step = step.withMinNodes(nodes).withMaxNodes(nodes);
        }
        long available = Math.min(usable(step), asked.tasks() > 0 ? asked.tasks() : inJob);
        int listed = asked.nodeCounts().stream()
                .filter(count -> count <= available)
                .findFirst()
                .orElse(0);
        if (listed > 0) step = step.withMinNodes(listed).withMaxNodes(listed);
        if (usable(step) == 0) {
            throw Exit.error(1, "Hostlist is empty!  Can't run job.")
                    .explained("--exclude or --constraint rules out every node of the job.");
        }
        if (step.minNodes() > usable(step)) {
            throw Exit.error(1, "Only allocated " + usable(step) + " nodes asked for " + step.minNodes())
                    .explained("A step can use only its job's nodes, less those that it excludes. Lower -N.");
        }
        if (settings.relative != null && settings.relative > inJob - step.minNodes()) {
            throw Exit.error(
                    1,
                    "--relative and --nodes option incompatible with count of allocated nodes (%d+%d>%d)"
                            .formatted(settings.relative, step.minNodes(), inJob));
        }
        return step;
    }

    private Resources onFewestNodes(Resources asked) {
        int tasks = request.isExplicit("ntasks") ? asked.tasks() : 0;
        long cpusPerNode = job.size().cpus() / job.nodes().size();
        long tasksPerNode =
                asked.tasksPerNode() > 0 ? asked.tasksPerNode() : Math.max(1, cpusPerNode / asked.taskCpus());
        int nodes = Math.clamp(
                Math.max(
                        Math.ceilDiv(tasks, tasksPerNode), asked.requiredNodes().size()),
                1,
                job.nodes().size());
        return asked.withTasks(tasks).withMinNodes(nodes).withMaxNodes(nodes);
    }

    private long usable(Resources step) {
        Set<String> excluded = Set.copyOf(step.excludedNodes());
        return job.nodes().stream().filter(node -> !excluded.contains(node)).count();
    }

    /** The layout knows nothing of features, so a constraint becomes the nodes that fail it. */
    private List<String> excludedNodes(Resources asked) {
        Constraint constraint = asked.constraint();
        if (constraint == null || constraint.equals(job.spec().resources().constraint())) return asked.excludedNodes();
        Set<String> inJob = Set.copyOf(job.nodes());
        Stream<String> unfit = context.cluster().config().nodes().stream()
                .filter(node -> inJob.contains(node.name()))
                .filter(node -> constraint.alternatives().stream().noneMatch(way -> way.admits(node.features())))
                .map(NodeConfig::name);
        return Stream.concat(asked.excludedNodes().stream(), unfit).distinct().toList();
    }

    /** A job that was sized by its GPUs has no SLURM_NTASKS to pass on. */
    private Resources withTasksForGpus(Resources asked) {
        boolean whole = asked.tasks() == 0
                && asked.tasksPerNode() == 0
                && asked.minNodes() == job.nodes().size();
        return whole && !asked.gres().perTask().isEmpty() && !request.isExplicit("gpus-per-task")
                ? asked.withTasks(job.size().tasks())
                : asked;
    }

    /** A count of tasks beats a count for each node that contradicts it, whichever of them the job passed on. */
    private Resources withTasksPerNodeChecked(Resources asked) {
        int tasks = asked.tasks();
        int perNode = asked.tasksPerNode();
        int nodes = asked.minNodes();
        if (perNode == 0 || tasks <= perNode || nodes != asked.maxNodes() || tasks == (long) nodes * perNode)
            return asked;
        if (tasks / nodes != perNode) {
            request.warn(
                    "can't honor --ntasks-per-node set to %d which doesn't match the requested tasks %d with the number of requested nodes %d. Ignoring --ntasks-per-node."
                            .formatted(perNode, tasks, nodes));
        }
        return asked.withTasksPerNode(0);
    }

    /** A launcher's daemons are one a node unless it says otherwise, whatever the job's tasks are. */
    private Resources forLauncher(Resources asked) {
        return Resources.NONE
                .with()
                .minNodes(asked.minNodes())
                .maxNodes(asked.maxNodes())
                .tasks(request.isExplicit("ntasks") ? asked.tasks() : 0)
                .requiredNodes(asked.requiredNodes())
                .excludedNodes(asked.excludedNodes())
                .distribution(asked.distribution())
                .build();
    }
}
