package sluice.model.resource;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.model.gres.Gres;

/**
 * Generic resources asked for: --gres and --gpus-per-node are per node, --gpus is per job, and --gpus-per-task is per
 * task.
 *
 * @param declined --gres=none: a step that wants none of its job's
 */
@RecordBuilder
public record GresRequest(
        List<Gres> perNode, List<Gres> perJob, List<Gres> perTask, int cpusPerGpu, int tasksPerGpu, boolean declined)
        implements GresRequestBuilder.With {
    public static final GresRequest NONE = new GresRequest(List.of(), List.of(), List.of(), 0, 0, false);

    public static long gpus(List<Gres> list) {
        long count = 0;
        for (Gres gres : list) if (gres.isGpu()) count += gres.count();
        return count;
    }

    public boolean isEmpty() {
        return perNode.isEmpty() && perJob.isEmpty() && perTask.isEmpty();
    }

    public Stream<Gres> all() {
        return Stream.of(perNode, perJob, perTask).flatMap(List::stream);
    }

    /** The sum over a job. The scopes describe the same devices, so of each kind the largest counts. */
    public List<Gres> total(int nodes, int tasks) {
        if (isEmpty()) return List.of();
        Map<Gres, Long> counts = new LinkedHashMap<>();
        perNode.forEach(gres -> counts.merge(kindOf(gres), gres.count() * nodes, Math::max));
        perJob.forEach(gres -> counts.merge(kindOf(gres), gres.count(), Math::max));
        perTask.forEach(gres -> counts.merge(kindOf(gres), gres.count() * tasks, Math::max));
        return withCounts(counts);
    }

    static Gres kindOf(Gres gres) {
        return new Gres(gres.name(), gres.type(), 0);
    }

    static List<Gres> withCounts(Map<Gres, Long> counts) {
        return counts.entrySet().stream()
                .map(kind -> new Gres(kind.getKey().name(), kind.getKey().type(), kind.getValue()))
                .toList();
    }
}
