package sluice.core.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.JobSpec;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/**
 * One amount of a request that could be less. A wish that can only be kept or given up is an amount of 1 or 0.
 *
 * @param option how sbatch spells a value
 * @param setting how scontrol update does; null if it cannot
 */
record Dial(
        long least,
        long asked,
        Turning turning,
        LongFunction<String> option,
        @Nullable LongFunction<String> setting) {
    private static final long LEAST_MEMORY_MIB = 100;

    interface Turning {
        JobSpec to(JobSpec spec, long value);
    }

    private interface ResourceTurning {
        Resources to(Resources asked, int value);
    }

    /** Those that can be turned down, the least painful first. */
    static List<Dial> of(JobSpec spec) {
        Resources asked = spec.resources();
        var dials = new ArrayList<Dial>();
        LongFunction<String> time = minutes -> Durations.padded(new TimeLimit((int) minutes));
        dials.add(new Dial(
                1,
                Math.min(spec.timing().limit().minutes(), Node.HORIZON.toMinutes()),
                (other, minutes) -> other.withTiming(
                        other.timing().limitedTo(new TimeLimit((int) minutes)).withLeastLimit(null)),
                minutes -> "--time=" + time.apply(minutes),
                minutes -> "TimeLimit=" + time.apply(minutes)));
        dials.add(wish(
                asked.sharing() == Resources.Sharing.EXCLUSIVE,
                r -> r.withSharing(Resources.Sharing.DEFAULT),
                "--exclusive",
                null));
        dials.add(wish(
                !asked.requiredNodes().isEmpty(), r -> r.withRequiredNodes(List.of()), "--nodelist", "ReqNodeList="));
        dials.add(wish(asked.constraint() != null, r -> r.withConstraint(null), "--constraint", "Features="));
        Memory memory = asked.memory();
        if (memory != null) dials.add(memory(memory));
        dials.add(count(asked.cpusPerTask(), Resources::withCpusPerTask, "--cpus-per-task", "CPUsPerTask"));
        dials.add(count(asked.tasks(), Resources::withTasks, "--ntasks", "NumTasks"));
        dials.add(count(asked.tasksPerNode(), Resources::withTasksPerNode, "--ntasks-per-node", "TasksPerNode"));
        if (asked.nodeCounts().isEmpty()) {
            dials.add(count(
                    asked.minNodes(), (r, nodes) -> r.withMinNodes(nodes).withMaxNodes(nodes), "--nodes", "NumNodes"));
        }
        if (asked.gres().perNode().size() == 1) {
            Gres gres = asked.gres().perNode().getFirst();
            String kind = gres.name() + (gres.type() == null ? "" : ":" + gres.type()) + ":";
            dials.add(new Dial(
                    1,
                    gres.count(),
                    onResources((r, n) -> r.withGres(r.gres().withPerNode(only(gres, n)))),
                    n -> "--gres=" + kind + n,
                    n -> "Gres=" + kind + n));
        }
        if (asked.gres().perJob().size() == 1) {
            Gres gres = asked.gres().perJob().getFirst();
            String type = gres.type() == null ? "" : gres.type() + ":";
            dials.add(new Dial(
                    1,
                    gres.count(),
                    onResources((r, n) -> r.withGres(r.gres().withPerJob(only(gres, n)))),
                    n -> "--gpus=" + type + n,
                    null));
        }
        if (asked.licences().size() == 1) {
            String name = asked.licences().getFirst().name();
            dials.add(new Dial(
                    1,
                    asked.licences().getFirst().count(),
                    onResources((r, n) -> r.withLicences(List.of(new Licence(name, n)))),
                    n -> "--licenses=" + name + ":" + n,
                    n -> "Licenses=" + name + ":" + n));
        }
        dials.removeIf(dial -> dial.asked <= dial.least);
        return dials;
    }

    JobSpec turn(JobSpec spec, long value) {
        return value == asked ? spec : turning.to(spec, value);
    }

    private static Dial memory(Memory memory) {
        String option = switch (memory.scope()) {
            case NODE -> "--mem=";
            case CPU -> "--mem-per-cpu=";
            case GPU -> "--mem-per-gpu=";
        };
        String key = memory.scope() == Memory.Scope.CPU ? "MinMemoryCPU=" : "MinMemoryNode=";
        return new Dial(
                LEAST_MEMORY_MIB,
                memory.mib() == 0 ? Integer.MAX_VALUE : memory.mib(),
                onResources((r, mib) -> r.withMemory(new Memory(memory.scope(), mib))),
                mib -> option + mib + "M",
                memory.scope() == Memory.Scope.GPU ? null : mib -> key + mib);
    }

    private static Dial count(int asked, ResourceTurning turning, String option, String key) {
        return new Dial(1, asked, onResources(turning), value -> option + "=" + value, value -> key + "=" + value);
    }

    private static Dial wish(boolean made, UnaryOperator<Resources> without, String option, @Nullable String setting) {
        return new Dial(
                0,
                made ? 1 : 0,
                onResources((asked, _) -> without.apply(asked)),
                _ -> "no " + option,
                setting == null ? null : _ -> setting);
    }

    private static Turning onResources(ResourceTurning turning) {
        return (spec, value) ->
                spec.withResources(turning.to(spec.resources(), Math.clamp(value, 0, Integer.MAX_VALUE)));
    }

    private static List<Gres> only(Gres kind, int count) {
        return List.of(new Gres(kind.name(), kind.type(), count));
    }
}
