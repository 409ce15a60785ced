package sluice.model.resource;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.model.gres.Gres;

/** A job's or a step's resources summed over its nodes. Memory is 0 if it reserves none. */
public record Totals(int nodes, int tasks, long cpus, long memoryMiB, List<Gres> gres) {
    public static Totals of(List<NodeShare> shares) {
        int tasks = 0;
        long cpus = 0;
        long memoryMiB = 0;
        Map<Gres, Long> gres = new LinkedHashMap<>();
        for (NodeShare share : shares) {
            tasks += share.tasks();
            cpus += share.cpus();
            memoryMiB += share.memoryMiB();
            share.gres()
                    .forEach(held -> gres.merge(
                            GresRequest.kindOf(held.gres()), held.gres().count(), Long::sum));
        }
        return new Totals(shares.size(), tasks, cpus, memoryMiB, GresRequest.withCounts(gres));
    }

    public long gpus() {
        return GresRequest.gpus(gres);
    }
}
