package sluice.core.plan;

import org.jspecify.annotations.Nullable;
import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.Room;
import sluice.core.placement.Supply;

/** The room for a job that starts now. */
final class PresentSupply implements Supply {
    private final Scope scope;
    private final long end;
    private final boolean awakeOnly;
    private final Meter meter;
    private final long[] need;
    /** Null while nothing is booked, when the index of what is free says nearly all. */
    private final @Nullable Bounds ends;

    PresentSupply(Scope scope, long end, boolean awakeOnly, boolean hinted, Meter meter) {
        this.scope = scope;
        this.end = end;
        this.awakeOnly = awakeOnly;
        this.meter = meter;
        need = Room.quantities(scope.placement.need());
        ends = hinted ? scope.occupancy.hints.ends(scope.placement.group(), scope.placement.need()) : null;
    }

    @Override
    public Sieve sieve(Need wanted) {
        FreeIndex free = scope.occupancy.free;
        Sieve freeNow = free.sieve(wanted);
        meter.add(scope.occupancy.table.blocks() / 8);
        return (block, among) -> {
            long nodes = freeNow.keep(block, among);
            if (nodes == 0) return 0;
            nodes &= scope.open(block, scope.now, end);
            if (awakeOnly) nodes &= free.awake(block);
            meter.add(1);
            return ends == null ? nodes : ends.atMost(block, nodes, -end);
        };
    }

    @Override
    public @Nullable Room room(int position) {
        meter.add(Meter.NODE);
        if (awakeOnly && (scope.occupancy.free.awake(position / NodeGroup.BLOCK) & 1L << position) == 0) return null;
        Profile profile = scope.profile(position);
        if (profile.lastsUntil(scope.now, end, need) >= end) return scope.room(position, scope.now, end);
        if (ends != null) ends.raise(position, -profile.lastsUntil(scope.now, Profile.NEVER, ends.need));
        return null;
    }
}
