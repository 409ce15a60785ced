package sluice.core.layout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.model.gres.Gres;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.step.Step;
import sluice.model.step.StepShare;

/**
 * What a job has on one node, and what of that its steps leave free.
 *
 * @param holders the steps that hold the rest
 */
record Room(NodeShare whole, int cpus, long memoryMiB, List<GresShare> gres, List<Step> holders) {
    /** In the order of the allocation. {@code job} is what the job asked for. */
    static List<Room> left(List<NodeShare> allocation, List<Step> holders, Resources job) {
        Map<String, Room> rooms = new LinkedHashMap<>();
        for (NodeShare share : allocation) {
            rooms.put(share.node(), new Room(share, share.cpus(), share.memoryMiB(), share.gres(), new ArrayList<>()));
        }
        for (Step step : holders) {
            var held = new Demand(job, Objects.requireNonNull(step.spec()));
            for (StepShare share : step.shares()) {
                rooms.computeIfPresent(share.node(), (_, room) -> {
                    room.holders.add(step);
                    return room.without(share.resources(), held);
                });
            }
        }
        return List.copyOf(rooms.values());
    }

    String node() {
        return whole.node();
    }

    /** How many of this kind are free. A kind without a type counts every type. */
    long free(Gres kind) {
        return gres.stream()
                .filter(share -> matches(kind, share.gres()))
                .mapToLong(share -> share.gres().count())
                .sum();
    }

    /** The lowest free devices that meet {@code wanted}, or as many as there are. */
    List<GresShare> pick(List<Gres> wanted) {
        long[] taken = new long[gres.size()];
        // Those that name a type choose first, since the others can take whatever is left.
        List<Gres> choosiestFirst = wanted.stream()
                .sorted(Comparator.comparing(kind -> kind.type() == null))
                .toList();
        for (Gres kind : choosiestFirst) {
            long missing = kind.count();
            for (int i = 0; i < taken.length; i++) {
                if (!matches(kind, gres.get(i).gres())) continue;
                long more = Math.min(missing, gres.get(i).gres().count() - taken[i]);
                taken[i] += more;
                missing -= more;
            }
        }
        var picked = new ArrayList<GresShare>();
        for (int i = 0; i < taken.length; i++) {
            GresShare share = gres.get(i);
            if (taken[i] == 0) continue;
            picked.add(new GresShare(
                    counted(share.gres(), taken[i]),
                    share.devices().stream().limit(taken[i]).toList()));
        }
        return List.copyOf(picked);
    }

    static Gres counted(Gres kind, long count) {
        return new Gres(kind.name(), kind.type(), count);
    }

    private Room without(NodeShare share, Demand held) {
        return new Room(
                whole,
                cpus - share.cpus(),
                held.holdsMemory() ? memoryMiB - share.memoryMiB() : memoryMiB,
                held.holdsGres()
                        ? gres.stream().map(free -> without(free, share.gres())).toList()
                        : gres,
                holders);
    }

    private static GresShare without(GresShare free, List<GresShare> held) {
        long count = free.gres().count();
        var devices = new ArrayList<>(free.devices());
        for (GresShare share : held) {
            if (!counted(share.gres(), 0).equals(counted(free.gres(), 0))) continue;
            count -= share.gres().count();
            devices.removeAll(share.devices());
        }
        return new GresShare(counted(free.gres(), free.devices().isEmpty() ? count : devices.size()), devices);
    }

    private static boolean matches(Gres wanted, Gres present) {
        return wanted.name().equals(present.name())
                && (wanted.type() == null || wanted.type().equals(present.type()));
    }
}
