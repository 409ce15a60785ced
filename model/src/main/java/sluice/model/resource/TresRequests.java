package sluice.model.resource;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.gres.Gres;
import sluice.model.size.Memory;

/** A request for generic resources as Slurm's TresPer... fields show it, such as {@code gres/gpu:a100:2}; null for none. */
public final class TresRequests {
    private static final String GPU = "gres/gpu:";

    private TresRequests() {}

    public static @Nullable String perJob(Resources resources) {
        return list(resources.gres().perJob());
    }

    public static @Nullable String perNode(Resources resources) {
        return list(resources.gres().perNode());
    }

    public static @Nullable String perTask(Resources resources) {
        var items = new ArrayList<String>();
        if (resources.cpusPerTask() > 0) items.add("cpu=" + resources.cpusPerTask());
        for (Gres gres : resources.gres().perTask()) {
            items.add("gres/" + gres.name() + (gres.type() == null ? "" : ":" + gres.type()) + "=" + gres.count());
        }
        return items.isEmpty() ? null : String.join(",", items);
    }

    public static @Nullable String cpusPerGpu(Resources resources) {
        return resources.gres().cpusPerGpu() == 0
                ? null
                : GPU + resources.gres().cpusPerGpu();
    }

    public static @Nullable String memoryPerGpu(Resources resources) {
        Memory memory = resources.memory();
        return memory == null || memory.scope() != Memory.Scope.GPU ? null : GPU + memory.mib();
    }

    private static @Nullable String list(List<Gres> request) {
        return request.isEmpty()
                ? null
                : request.stream().map(gres -> "gres/" + gres).collect(Collectors.joining(","));
    }
}
