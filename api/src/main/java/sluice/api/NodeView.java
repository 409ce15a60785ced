package sluice.api;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.node.NodeStatus;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;

/**
 * A node as it is now.
 *
 * @param responding its agent has registered
 * @param allocated the sum of its jobs' shares
 * @param completing some job on it is stopping
 */
public record NodeView(
        NodeConfig config,
        NodeStatus.@Nullable Outage outage,
        boolean responding,
        NodeShare allocated,
        boolean completing,
        List<String> partitions) {
    /** GresUsed: how much is taken of each kind that it has, as in {@code gpu:a100:0(IDX:N/A)}. */
    public String describeGresUsed() {
        return config.gres().stream().map(kind -> used(kind).toString()).collect(Collectors.joining(","));
    }

    private GresShare used(Gres kind) {
        List<GresShare> held = allocated.gres().stream()
                .filter(share -> share.gres().name().equals(kind.name())
                        && Objects.equals(share.gres().type(), kind.type()))
                .toList();
        long count = held.stream().mapToLong(share -> share.gres().count()).sum();
        return new GresShare(
                new Gres(kind.name(), kind.type(), count),
                held.stream().flatMap(share -> share.devices().stream()).toList());
    }
}
