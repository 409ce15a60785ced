package sluice.model.resource;

import java.util.List;
import sluice.model.array.IndexSet;
import sluice.model.gres.Gres;

/** Some of a node's generic resource. For GPUs, {@code devices} are their numbers on the node; else it is empty. */
public record GresShare(Gres gres, List<Integer> devices) {
    /** With its devices, if it has any: {@code gpu:a100:2(IDX:0-1)}. */
    @Override
    public String toString() {
        if (!gres.isGpu()) return gres.toString();
        int[] numbers = devices.stream().mapToInt(Integer::intValue).toArray();
        return gres + "(IDX:"
                + (devices.isEmpty() ? "N/A" : IndexSet.of(numbers).format()) + ")";
    }
}
