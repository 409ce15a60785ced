package sluice.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.gres.Gres;
import sluice.model.resource.NodeShare;

/** Divides a job's tasks and pooled resources among the nodes that were chosen for it. */
final class Dealer {
    private Dealer() {}

    /** Null if these nodes cannot hold it all. */
    static @Nullable List<NodeShare> deal(Demand demand, List<Offer> offers) {
        int[] tasks = dealTasks(demand, offers);
        if (tasks == null) return null;
        List<List<Gres>> parts = new ArrayList<>();
        for (int i = 0; i < offers.size(); i++) parts.add(demand.pooled().isEmpty() ? List.of() : new ArrayList<>());
        for (Gres pool : demand.pooled()) {
            if (!dealPool(demand, offers, tasks, pool, parts)) return null;
        }
        var shares = new ArrayList<NodeShare>();
        for (int i = 0; i < offers.size(); i++) {
            NodeShare share = demand.share(offers.get(i).room(), tasks[i], parts.get(i));
            if (share == null) return null;
            shares.add(share);
        }
        return List.copyOf(shares);
    }

    /** As in Slurm, every node gets a task and then they fill up in order, unless the job is to be spread. */
    private static int @Nullable [] dealTasks(Demand demand, List<Offer> offers) {
        int[] tasks = new int[offers.size()];
        long capacity = 0;
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = offers.get(i).tasks();
            capacity += tasks[i];
        }
        if (demand.tasks() == 0) return tasks;
        if (capacity < demand.tasks()) return null;
        Arrays.fill(tasks, 1);
        int left = demand.tasks() - offers.size();
        boolean evenly = demand.asked().spread() || demand.asked().overcommit();
        while (left > 0) {
            int portion = evenly ? Math.max(1, left / tasks.length) : left;
            for (int i = 0; i < tasks.length; i++) {
                int more = Math.min(Math.min(left, portion), offers.get(i).tasks() - tasks[i]);
                tasks[i] += more;
                left -= more;
            }
        }
        return tasks;
    }

    /** Evenly, as far as each node's other resources allow. */
    private static boolean dealPool(Demand demand, List<Offer> offers, int[] tasks, Gres pool, List<List<Gres>> parts) {
        long[] counts = new long[offers.size()];
        long left = pool.count();
        long portion = Math.max(1, left / counts.length);
        while (left > 0 && portion > 0) {
            long before = left;
            for (int i = 0; i < counts.length && left > 0; i++) {
                long more = Math.min(portion, left);
                var trial = new ArrayList<>(parts.get(i));
                trial.add(new Gres(pool.name(), pool.type(), counts[i] + more));
                if (demand.share(offers.get(i).room(), tasks[i], trial) == null) continue;
                counts[i] += more;
                left -= more;
            }
            portion = left == before ? portion / 2 : Math.clamp(left / counts.length, 1, portion);
        }
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) parts.get(i).add(new Gres(pool.name(), pool.type(), counts[i]));
        }
        return left == 0;
    }
}
