package sluice.cli.request;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.model.config.NodeConfig;
import sluice.model.feature.Constraint;
import sluice.model.gres.Licence;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;

/** Puts the options that depend on each other together into {@link Resources}, and refuses those that conflict. */
final class ResourceRequest {
    private static final Map<String, Memory.Scope> MEMORY_OPTIONS =
            Map.of("mem", Memory.Scope.NODE, "mem-per-cpu", Memory.Scope.CPU, "mem-per-gpu", Memory.Scope.GPU);

    private final JobRequest request;

    ResourceRequest(JobRequest request) {
        this.request = request;
    }

    Resources resolve() {
        if (request.isExplicit("ntasks-per-node") && request.isExplicit("ntasks-per-gpu")) {
            throw fatal("--ntasks-per-node is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU");
        }
        Resources resources = request.resources
                .with()
                .memory(memory())
                .licences(request.text("licenses").map(Licence::parseList).orElse(List.of()))
                .constraint(request.text("constraint").map(Constraint::parse).orElse(null))
                .preferred(request.text("prefer").map(Constraint::parse).orElse(null))
                .build();
        return fitNodeCount(NodeChoice.apply(request, DeviceRequest.apply(request, resources)));
    }

    /** An argument or a directive replaces what a variable said, even for another of the three. */
    private @Nullable Memory memory() {
        String chosen = null;
        for (String option : request.settings.keySet()) {
            if (!MEMORY_OPTIONS.containsKey(option)) continue;
            if (chosen == null || !request.isExplicit(chosen)) {
                chosen = option;
            } else if (request.isExplicit(option)) {
                throw fatal("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
            }
        }
        if (chosen == null) return null;
        return new Memory(
                Objects.requireNonNull(MEMORY_OPTIONS.get(chosen)),
                Sizes.parseMiB(request.text(chosen).orElseThrow()));
    }

    private Exit fatal(String problem) {
        return Exit.verbatim(1, request.context.invocation().command() + ": fatal: " + problem);
    }

    private Resources fitNodeCount(Resources resources) {
        int tasks = resources.tasks();
        if (tasks > 0 && tasks < resources.minNodes()) {
            if (request.isExplicit("nodes")) warnOfIdleNodes(request, tasks, resources.minNodes());
            return resources.withMinNodes(tasks).withMaxNodes(tasks);
        }
        if (!request.has("use-min-nodes") || resources.minNodes() == 0) return resources;
        int fewest = Math.clamp(fewestNodes(resources), resources.minNodes(), resources.maxNodes());
        return resources.withMinNodes(fewest).withMaxNodes(fewest);
    }

    static void warnOfIdleNodes(JobRequest request, int tasks, int nodes) {
        request.warn("can't run " + tasks + " processes on " + nodes + " nodes, setting nnodes to " + tasks);
    }

    private long fewestNodes(Resources resources) {
        int largestNodeCpus = request.context.cluster().config().nodes().stream()
                .mapToInt(NodeConfig::cpus)
                .max()
                .orElse(1);
        int tasksPerNode =
                resources.tasksPerNode() > 0 ? resources.tasksPerNode() : largestNodeCpus / resources.taskCpus();
        return Math.ceilDiv(resources.tasks(), Math.max(1, tasksPerNode));
    }
}
