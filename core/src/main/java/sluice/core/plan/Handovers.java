package sluice.core.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.core.placement.Room;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.resource.NodeShare;

/**
 * The room that will pass from leaving jobs to the preemptors which are booked on top of them. It must count once: as the
 * leaving jobs' while they are there, and as the preemptors' when a search takes those jobs for gone.
 */
final class Handovers {
    private final Occupancy occupancy;
    private final Map<Integer, List<Stay>> promised = new HashMap<>();

    Handovers(Occupancy occupancy) {
        this.occupancy = occupancy;
    }

    /** Takes off a booking for this stretch as much as leaving jobs hold, and nobody has been promised. */
    void promise(Job job, NodeShare share, long from, long until, Snapshot cluster) {
        int position = occupancy.table.position(share.node());
        List<Stay> onNode = promised.computeIfAbsent(position, _ -> new ArrayList<>());
        List<long[]> leaving = Objects.requireNonNull(cluster.node(share.node())).tenants().stream()
                .filter(tenant ->
                        Objects.requireNonNull(cluster.job(tenant.job())).isLeaving())
                .map(tenant -> quantities(position, tenant.share()))
                .toList();
        long[] handed = quantities(position, share);
        for (int i = 0; i < handed.length; i++) {
            long left = 0;
            for (long[] held : leaving) left += held[i];
            for (Stay earlier : onNode) left -= earlier.amounts[i];
            handed[i] = Math.clamp(left, 0, handed[i]);
        }
        var stay = new Stay(job.id(), job.owner().uid(), false, handed, from, until);
        onNode.add(stay);
        occupancy
                .timeline(position)
                .book(stay.taking(Arrays.stream(handed).map(amount -> -amount).toArray()));
    }

    /** For as long as the node's leaving jobs are taken for gone. */
    void complete(Node node) {
        int position = occupancy.table.position(node.name());
        for (Stay stay : promised.getOrDefault(position, List.of()))
            occupancy.timeline(position).book(stay);
    }

    void undoCompletion(Node node) {
        int position = occupancy.table.position(node.name());
        for (var _ : promised.getOrDefault(position, List.of())) {
            occupancy.timeline(position).unbookLast();
            occupancy.hints.gained(position);
        }
    }

    /** The bookings have been dropped. */
    void clear() {
        promised.clear();
    }

    private long[] quantities(int position, NodeShare share) {
        return Room.quantities(
                occupancy.table.node(position), share, occupancy.table.config().memoryConsumable());
    }
}
