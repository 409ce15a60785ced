package sluice.core.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.Placement;
import sluice.core.placement.Room;
import sluice.core.reservation.Calendar;
import sluice.model.job.Job;
import sluice.model.resource.Resources;

/** The nodes that one job may use in one partition, and what they have for it. */
final class Scope {
    final Occupancy occupancy;
    final Placement placement;
    final long now;

    private final Job job;
    private final List<NodeGroup> only = new ArrayList<>();
    private final List<Closed> closed = new ArrayList<>();

    private record Closed(NodeGroup nodes, long from, long until) {}

    Scope(
            Occupancy occupancy,
            Request request,
            Request.Option option,
            long now,
            Function<Collection<String>, NodeGroup> groups) {
        this.occupancy = occupancy;
        this.now = now;
        placement = option.placement();
        job = request.job();
        confine(placement.onlyNodes(), groups);
        confine(option.onlyNodes(), groups);
        confine(request.terms().onlyNodes(), groups);
        for (Calendar.Closure closure : request.terms().closures()) {
            closed.add(new Closed(
                    groups.apply(closure.nodes()),
                    closure.from().toEpochMilli(),
                    closure.until().toEpochMilli()));
        }
    }

    /** Those of a block that it may use at some time. */
    long usable(int block) {
        long nodes = placement.group().block(block) & occupancy.free.inService(block);
        for (int i = 0; i < only.size(); i++) nodes &= only.get(i).block(block);
        return nodes;
    }

    /** Those of a block that it may use throughout. */
    long open(int block, long start, long end) {
        long nodes = usable(block);
        for (int i = 0; i < closed.size(); i++) {
            Closed each = closed.get(i);
            if (each.from() < end && each.until() > start)
                nodes &= ~each.nodes().block(block);
        }
        return nodes;
    }

    /** The next end of a closure of this node. */
    long opensAfter(int position, long moment) {
        long next = Profile.NEVER;
        for (int i = 0; i < closed.size(); i++) {
            Closed each = closed.get(i);
            if (each.until() > moment && each.nodes().contains(position)) next = Math.min(next, each.until());
        }
        return next;
    }

    Profile profile(int position) {
        return occupancy.timeline(position).profile(now);
    }

    /** Null if the node is not to be had for all that time. */
    @Nullable
    Room room(int position, long start, long end) {
        if ((open(position / NodeGroup.BLOCK, start, end) & 1L << position) == 0) return null;
        long[] free = profile(position).least(start, end);
        boolean ownerOnly = job.spec().resources().sharing() == Resources.Sharing.SAME_USER;
        return occupancy.timeline(position).admits(job.owner().uid(), ownerOnly, start, end)
                ? new Room(occupancy.table.node(position), free)
                : null;
    }

    private void confine(@Nullable Collection<String> names, Function<Collection<String>, NodeGroup> groups) {
        if (names != null) only.add(groups.apply(names));
    }
}
