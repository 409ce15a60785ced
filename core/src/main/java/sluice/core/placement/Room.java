package sluice.core.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.resource.GresRequest;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;

/** What is free on one node, as a row of quantities. It knows how many devices are free, not which. */
public final class Room {
    public static final int CPUS = 0;
    public static final int MEMORY = 1;
    /** Of every type together. */
    public static final int GPUS = 2;
    /** One, less the jobs that run on the node. */
    public static final int VACANCY = 3;
    /** From here on, the generic resources in the order of the node's own list. */
    private static final int GRES = 4;

    private final NodeConfig node;
    private final long[] free;

    public Room(NodeConfig node, long[] free) {
        this.node = node;
        this.free = free;
    }

    static Room whole(NodeConfig node) {
        return new Room(node, quantities(node));
    }

    /** The row of an empty node. */
    public static long[] quantities(NodeConfig node) {
        long[] row = new long[GRES + node.gres().size()];
        row[CPUS] = node.usableCpus();
        row[MEMORY] = node.usableMemoryMiB();
        row[GPUS] = GresRequest.gpus(node.gres());
        row[VACANCY] = 1;
        for (int i = GRES; i < row.length; i++)
            row[i] = node.gres().get(i - GRES).count();
        return row;
    }

    /** What a share takes from its node's row. One without CPUs is a suspended job's, which leaves the node vacant. */
    public static long[] quantities(NodeConfig node, NodeShare share, boolean memoryConsumable) {
        long[] row = new long[GRES + node.gres().size()];
        row[CPUS] = share.cpus();
        row[MEMORY] = memoryConsumable ? share.memoryMiB() : 0;
        row[VACANCY] = share.cpus() > 0 ? 1 : 0;
        for (GresShare held : share.gres()) {
            long left = held.gres().count();
            int last = -1;
            for (int i = GRES; i < row.length; i++) {
                Gres stock = node.gres().get(i - GRES);
                if (!stock.name().equals(held.gres().name())
                        || !Objects.equals(stock.type(), held.gres().type())) continue;
                long part = Math.clamp(stock.count() - row[i], 0, left);
                row[i] += part;
                left -= part;
                last = i;
            }
            if (last < 0) continue;
            row[last] += left;
            if (held.gres().isGpu()) row[GPUS] += held.gres().count();
        }
        return row;
    }

    /** The least row that meets a need. Only the first columns are given. */
    public static long[] quantities(Need need) {
        long any = Long.MIN_VALUE;
        return new long[] {
            need.cpus(),
            need.memoryMiB() > 0 ? need.memoryMiB() : any,
            need.gpus() > 0 ? need.gpus() : any,
            need.vacancy() ? 1 : any
        };
    }

    NodeConfig node() {
        return node;
    }

    long cpus() {
        return free[CPUS];
    }

    long memoryMiB() {
        return Math.max(0, free[MEMORY]);
    }

    boolean meets(Need need) {
        return cpus() >= need.cpus() && memoryMiB() >= need.memoryMiB() && Math.max(0, free[GPUS]) >= need.gpus();
    }

    boolean isVacant() {
        return free[VACANCY] > 0;
    }

    /** How many of this name and type are free. */
    long free(Gres kind) {
        long count = 0;
        for (int i = GRES; i < free.length; i++)
            if (serves(node.gres().get(i - GRES), kind)) count += Math.max(0, free[i]);
        return count;
    }

    /** The shares that would meet these needs, or null if they cannot all be met. */
    @Nullable
    List<GresShare> pick(List<Gres> needs) {
        if (needs.isEmpty()) return List.of();
        long[] taken = new long[free.length];
        // A need of one type goes first, lest one that takes any type use that type up.
        for (Gres need : needs) if (need.type() != null && !take(need, taken)) return null;
        for (Gres need : needs) if (need.type() == null && !take(need, taken)) return null;
        return shares(taken);
    }

    List<GresShare> pickAll() {
        return free.length == GRES ? List.of() : shares(free);
    }

    private List<GresShare> shares(long[] taken) {
        var shares = new ArrayList<GresShare>();
        for (int i = GRES; i < free.length; i++) {
            Gres stock = node.gres().get(i - GRES);
            if (taken[i] > 0) shares.add(new GresShare(new Gres(stock.name(), stock.type(), taken[i]), List.of()));
        }
        return shares;
    }

    private boolean take(Gres need, long[] taken) {
        long missing = need.count();
        for (int i = GRES; i < free.length; i++) {
            if (!serves(node.gres().get(i - GRES), need)) continue;
            long count = Math.max(0, Math.min(missing, free[i] - taken[i]));
            taken[i] += count;
            missing -= count;
        }
        return missing <= 0;
    }

    private static boolean serves(Gres stock, Gres need) {
        return stock.name().equals(need.name())
                && (need.type() == null || need.type().equals(stock.type()));
    }
}
