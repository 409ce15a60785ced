package sluice.model.resource;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/** What a job or a step has on one node. Memory is 0 if it reserves none. */
@RecordBuilder
public record NodeShare(String node, int tasks, int cpus, long memoryMiB, List<GresShare> gres)
        implements NodeShareBuilder.With {

    /** The numbers of its GPUs, in order. */
    public List<Integer> gpus() {
        return gres.stream().flatMap(share -> share.devices().stream()).sorted().toList();
    }
}
