package sluice.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.config.ClusterConfig;
import sluice.model.gres.Gres;
import sluice.model.resource.GresShare;

/** The generic resources of a node, as sinfo, scontrol and their JSON give them. */
public final class GresText {
    private GresText() {}

    /** Such as {@code gpu:a100:2}; null for none. */
    public static @Nullable String configured(List<Gres> gres) {
        return gres.isEmpty() ? null : gres.stream().map(Gres::toString).collect(Collectors.joining(","));
    }

    /** What a job holds on a node, such as {@code gpu:a100:2(IDX:0-1)}. */
    public static String held(List<GresShare> shares) {
        return shares.stream()
                .map(share -> withDevices(share.gres(), share.devices()))
                .collect(Collectors.joining(","));
    }

    /** What is in use of each kind that the node has, and 0 of each that only other nodes have. */
    public static @Nullable String used(NodeView node, ClusterConfig cluster) {
        var items = new ArrayList<String>();
        List<Gres> kinds = node.config().gres();
        for (Gres kind : kinds) {
            List<GresShare> shares = node.allocated().gres().stream()
                    .filter(share -> share.gres().name().equals(kind.name())
                            && Objects.equals(share.gres().type(), kind.type()))
                    .toList();
            long count =
                    shares.stream().mapToLong(share -> share.gres().count()).sum();
            items.add(withDevices(
                    new Gres(kind.name(), kind.type(), count),
                    shares.stream().flatMap(share -> share.devices().stream()).toList()));
        }
        for (String name : cluster.gresTypes()) {
            if (kinds.stream().noneMatch(kind -> kind.name().equals(name))) items.add(name + ":0");
        }
        return items.isEmpty() ? null : String.join(",", items);
    }

    private static String withDevices(Gres gres, List<Integer> devices) {
        if (!gres.isGpu()) return gres.toString();
        IndexSet numbers =
                IndexSet.of(devices.stream().mapToInt(Integer::intValue).toArray());
        return gres + "(IDX:" + (numbers.isEmpty() ? "N/A" : numbers.format()) + ")";
    }
}
