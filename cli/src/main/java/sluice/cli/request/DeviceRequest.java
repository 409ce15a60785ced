package sluice.cli.request;

import java.util.List;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.model.gres.Gres;
import sluice.model.refusal.Code;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;

/** Puts --gres and the GPU options together. */
final class DeviceRequest {
    private static final List<String> GPU_COUNTS =
            List.of("gres", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task");

    private DeviceRequest() {}

    static Resources apply(JobRequest request, Resources resources) {
        List<Gres> perNode = request.text("gres").map(Gres::parseList).orElse(List.of());
        GresRequest gres = resources.gres();
        gres = gres.with()
                .declined(request.text("gres").filter("none"::equalsIgnoreCase).isPresent())
                .perNode(withGpus(withGpus(perNode, perSocket(request, resources)), gpus(request, "gpus-per-node")))
                .perJob(gpus(request, "gpus"))
                .perTask(withGpus(gres.perTask(), gpus(request, "gpus-per-task")))
                .build();
        if (gres.tasksPerGpu() > 0) gres = withGpusForTasks(gres, resources.tasks());
        Resources sized = resources.withGres(gres);
        // A step takes what it leaves out from its job, so only a job's request must be complete.
        if (request.submitter != Submitter.SRUN) checkComplete(sized);
        if (gres.cpusPerGpu() == 0 || resources.cpusPerTask() == 0) return sized;
        if (!request.isExplicit("cpus-per-gpu")) return sized.withGres(gres.withCpusPerGpu(0));
        if (!request.isExplicit("cpus-per-task")) return sized.withCpusPerTask(0);
        throw invalid("--cpus-per-gpu is mutually exclusive with --cpus-per-task");
    }

    /** One count that was asked for replaces all those that variables brought, which describe the same devices. */
    private static List<Gres> gpus(JobRequest request, String option) {
        if (!request.has(option)) return List.of();
        boolean replaced = request.submitter == Submitter.SRUN
                && !request.isExplicit(option)
                && GPU_COUNTS.stream().anyMatch(request::isExplicit);
        if (replaced) return List.of();
        return request.text(option).map(Gres::parseGpus).orElse(List.of()).stream()
                .filter(gpus -> gpus.count() > 0)
                .toList();
    }

    private static List<Gres> withGpus(List<Gres> others, List<Gres> gpus) {
        return Stream.concat(
                        others.stream().filter(gres -> gres.count() > 0 && (gpus.isEmpty() || !gres.isGpu())),
                        gpus.stream())
                .toList();
    }

    private static List<Gres> perSocket(JobRequest request, Resources resources) {
        List<Gres> gpus = gpus(request, "gpus-per-socket");
        int sockets = resources.processors().sockets();
        if (!gpus.isEmpty() && sockets == 0)
            throw invalid("--gpus-per-socket option requires --sockets-per-node specification");
        return gpus.stream()
                .map(each -> new Gres(each.name(), each.type(), Math.min(each.count(), Integer.MAX_VALUE) * sockets))
                .toList();
    }

    private static GresRequest withGpusForTasks(GresRequest gres, int tasks) {
        if (gres.all().anyMatch(Gres::isGpu) || tasks == 0) return gres;
        return gres.withPerJob(List.of(new Gres(Gres.GPU, null, Math.ceilDiv(tasks, gres.tasksPerGpu()))));
    }

    private static void checkComplete(Resources resources) {
        GresRequest gres = resources.gres();
        boolean hasGpus = gres.all().anyMatch(Gres::isGpu);
        Memory memory = resources.memory();
        if (!hasGpus && memory != null && memory.scope() == Memory.Scope.GPU) {
            throw invalid("Requested mem_per_tres=gres/gpu:" + memory.mib() + " but did not request any GPU.");
        }
        if (!hasGpus && gres.tasksPerGpu() > 0) {
            throw invalid("--ntasks-per-tres needs either a GRES GPU specification or a node/ntask specification");
        }
        boolean countsTasks = resources.tasks() > 0 || resources.tasksPerNode() > 0 || resources.minNodes() > 0;
        if (!gres.perTask().isEmpty()
                && !countsTasks
                && gres.perJob().isEmpty()
                && gres.perNode().isEmpty()) {
            throw invalid(
                    "Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.");
        }
    }

    static Exit invalid(String problem) {
        return Exit.error(1, problem, Code.INVALID_GRES.slurmWording());
    }
}
