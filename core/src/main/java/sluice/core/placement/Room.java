package sluice.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/** What is free on one node. It is scratch space for one fit, and is never shared. */
public final class Room {
    private final NodeConfig node;
    private final boolean memoryConsumable;
    /** Free counts, in the order of the node's own list. */
    private final long[] gres;

    private final BitSet takenGpus = new BitSet();
    private long cpus;
    private long memoryMiB;
    private boolean empty = true;
    private boolean barred;
    private boolean othersPresent;

    public Room(NodeConfig node, boolean memoryConsumable) {
        this.node = node;
        this.memoryConsumable = memoryConsumable;
        cpus = node.cpus();
        memoryMiB = node.memoryMiB();
        gres = new long[node.gres().size()];
        Arrays.setAll(gres, i -> node.gres().get(i).count());
    }

    /** Takes a tenant's share out, as the user with this uid sees it. */
    public void house(Node.Tenant tenant, int uid) {
        empty = false;
        othersPresent |= tenant.uid() != uid;
        barred |= tenant.uid() != uid && tenant.sharing() == Resources.Sharing.SAME_USER;
        NodeShare share = tenant.share();
        cpus -= share.cpus();
        if (memoryConsumable) memoryMiB -= share.memoryMiB();
        for (GresShare held : share.gres()) {
            for (int i = 0; i < gres.length; i++) {
                Gres stock = node.gres().get(i);
                if (stock.name().equals(held.gres().name())
                        && Objects.equals(stock.type(), held.gres().type())) {
                    gres[i] -= held.gres().count();
                    break;
                }
            }
            held.devices().forEach(takenGpus::set);
        }
    }

    /** Keeps only what is free at the other's moment too. Devices stay those of this one: a plan holds just counts. */
    public void narrowTo(Room other) {
        cpus = Math.min(cpus, other.cpus);
        memoryMiB = Math.min(memoryMiB, other.memoryMiB);
        for (int i = 0; i < gres.length; i++) gres[i] = Math.min(gres[i], other.gres[i]);
        empty &= other.empty;
        barred |= other.barred;
        othersPresent |= other.othersPresent;
    }

    NodeConfig node() {
        return node;
    }

    long cpus() {
        return cpus;
    }

    long memoryMiB() {
        return memoryMiB;
    }

    boolean admits(Resources.Sharing sharing) {
        return switch (sharing) {
            case DEFAULT, OVERSUBSCRIBE -> !barred;
            case SAME_USER -> !othersPresent;
            case EXCLUSIVE -> empty;
        };
    }

    /** How many of this name and type are free. */
    long free(Gres kind) {
        long free = 0;
        for (int i = 0; i < gres.length; i++) if (serves(node.gres().get(i), kind)) free += gres[i];
        return free;
    }

    /** The shares that would meet these needs, or null if they cannot all be met. The room stays as it is. */
    @Nullable
    List<GresShare> pick(List<Gres> needs) {
        if (needs.isEmpty()) return List.of();
        long[] taken = new long[gres.length];
        // A need of one type goes first, lest one that takes any type use that type up.
        for (Gres need : needs.stream()
                .sorted(Comparator.comparing(each -> each.type() == null))
                .toList()) {
            long missing = need.count();
            for (int i = 0; i < gres.length; i++) {
                if (!serves(node.gres().get(i), need)) continue;
                long count = Math.max(0, Math.min(missing, gres[i] - taken[i]));
                taken[i] += count;
                missing -= count;
            }
            if (missing > 0) return null;
        }
        return shares(taken);
    }

    private List<GresShare> shares(long[] taken) {
        var shares = new ArrayList<GresShare>();
        int firstDevice = 0;
        for (int i = 0; i < taken.length; i++) {
            Gres stock = node.gres().get(i);
            List<Integer> devices = List.of();
            if (stock.isGpu()) {
                int end = firstDevice + (int) stock.count();
                devices = IntStream.range(firstDevice, end)
                        .filter(gpu -> !takenGpus.get(gpu))
                        .limit(taken[i])
                        .boxed()
                        .toList();
                firstDevice = end;
            }
            if (taken[i] > 0) shares.add(new GresShare(new Gres(stock.name(), stock.type(), taken[i]), devices));
        }
        return shares;
    }

    private static boolean serves(Gres stock, Gres need) {
        return stock.name().equals(need.name())
                && (need.type() == null || need.type().equals(stock.type()));
    }
}
