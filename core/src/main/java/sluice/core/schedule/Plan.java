package sluice.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Placement;
import sluice.core.placement.Room;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Timing;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.time.TimeLimit;

/**
 * The nodes' future within one pass: running jobs stay until their limits, and the waiting jobs at the front hold
 * reservations. A job fits only in room that is free for its whole limit, so it never delays a reservation.
 */
final class Plan {
    /** How many moments are tried for one reservation. Beyond that they are thinned out, which makes it a little late. */
    private static final int MAX_MOMENTS = 32;

    private final Turn turn;
    private final Map<String, List<Booking>> bookings = new HashMap<>();

    private record Booking(Instant from, Node.Tenant tenant) {}

    /** A time, a place and a limit for a job. */
    record Slot(Instant start, Allocation allocation, TimeLimit limit) {}

    Plan(Turn turn) {
        this.turn = turn;
    }

    @Nullable
    Slot fitNow(Job job) {
        return fit(job, turn.now());
    }

    /** Null if the nodes that are in service could never hold it. */
    @Nullable
    Slot earliest(Job job, Instant notBefore) {
        NavigableSet<Instant> ends = new TreeSet<>();
        for (Partition partition : Eligibility.usablePartitions(job, turn.cluster())) {
            turn.cluster().nodesOf(partition).forEach(node -> {
                node.tenants().forEach(tenant -> ends.add(leaves(tenant)));
                bookingsOf(node).forEach(booking -> ends.add(booking.tenant().until()));
            });
        }
        var moments = new ArrayList<>(ends.tailSet(notBefore, false));
        moments.addFirst(notBefore);
        // By the last moment every node is empty, so one try settles a job whose nodes are out of service.
        if (fit(job, moments.getLast()) == null) return null;
        int stride = Math.ceilDiv(moments.size(), MAX_MOMENTS);
        for (int i = 0; i < moments.size() + stride - 1; i += stride) {
            Slot slot = fit(job, moments.get(Math.min(i, moments.size() - 1)));
            if (slot != null) return slot;
        }
        return null;
    }

    void book(Job job, Slot slot) {
        for (NodeShare share : slot.allocation().shares()) {
            // Without backfill, nothing may use the room before the job does.
            Instant from = turn.config().backfill() ? slot.start() : turn.now();
            var booking = new Booking(from, Node.Tenant.of(job, share, end(slot.start(), slot.limit())));
            bookings.computeIfAbsent(share.node(), _ -> new ArrayList<>()).add(booking);
        }
    }

    void unbook(Job job) {
        bookings.values()
                .forEach(list -> list.removeIf(booking -> booking.tenant().job().equals(job.id())));
    }

    private @Nullable Slot fit(Job job, Instant start) {
        for (Partition partition : Eligibility.usablePartitions(job, turn.cluster())) {
            TimeLimit limit = limit(job.spec().timing(), partition, start);
            Instant end = end(start, limit);
            Allocation allocation = Placement.find(
                    job.spec().resources(),
                    partition,
                    turn.cluster(),
                    node -> room(node, job.owner().uid(), start, end));
            if (allocation != null) return new Slot(start, allocation, limit);
        }
        return null;
    }

    private static TimeLimit limit(Timing timing, Partition partition, Instant start) {
        TimeLimit limit = Eligibility.limitIn(timing, partition);
        Instant deadline = timing.deadline();
        if (deadline == null) return limit;
        return new TimeLimit(Math.clamp(Duration.between(start, deadline).toMinutes(), 1, limit.minutes()));
    }

    private @Nullable Room room(Node node, int uid, Instant start, Instant end) {
        if (!node.takesJobs()) return null;
        Room room = roomAt(node, uid, start);
        for (Booking booking : bookingsOf(node)) {
            if (booking.from().isAfter(start) && booking.from().isBefore(end))
                room.narrowTo(roomAt(node, uid, booking.from()));
        }
        return room;
    }

    private Room roomAt(Node node, int uid, Instant moment) {
        var room = new Room(node.config(), turn.config().memoryConsumable());
        for (Node.Tenant tenant : node.tenants()) if (leaves(tenant).isAfter(moment)) room.house(tenant, uid);
        for (Booking booking : bookingsOf(node)) {
            if (!booking.from().isAfter(moment) && booking.tenant().until().isAfter(moment))
                room.house(booking.tenant(), uid);
        }
        return room;
    }

    /** A job that is past its limit is still there now, and is expected to leave at any moment. */
    private Instant leaves(Node.Tenant tenant) {
        return tenant.until().isAfter(turn.now()) ? tenant.until() : turn.now().plusSeconds(1);
    }

    private List<Booking> bookingsOf(Node node) {
        return bookings.getOrDefault(node.name(), List.of());
    }

    private static Instant end(Instant start, TimeLimit limit) {
        return start.plus(limit.isUnlimited() ? Node.HORIZON : limit.duration());
    }
}
