package sluice.core.plan;

import java.time.Instant;
import java.util.Collection;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.NodeGroup;
import sluice.model.resource.Allocation;
import sluice.model.time.TimeLimit;

/** Looks for one job's slot in one partition, with its licences, its --time-min and its --switches. */
final class Search {
    /** Beyond so many, the groups of lists of nodes are forgotten and made again. */
    private static final int MAX_GROUPS = 1_024;

    private final Occupancy occupancy;
    private final Meter meter;
    private final Sweep.Scratch scratch;
    private final IdentityHashMap<Collection<String>, NodeGroup> groups = new IdentityHashMap<>();

    Search(Occupancy occupancy, Meter meter) {
        this.occupancy = occupancy;
        this.meter = meter;
        scratch = new Sweep.Scratch(occupancy.table);
    }

    @Nullable
    Slot fitNow(Request request, Request.Option option, Instant now, boolean hinted) {
        Scope scope = scope(request, option, now);
        TimeLimit whole = request.limit(option.placement().partition(), now);
        Slot best = fitNow(request, scope, now, whole, hinted);
        TimeLimit least = request.job().spec().timing().leastLimit();
        if (best != null || least == null || least.compareTo(whole) >= 0) return best;
        best = fitNow(request, scope, now, least, hinted);
        for (int tooLong = whole.minutes();
                best != null && tooLong - best.limit().minutes() > 1; ) {
            int middle = (best.limit().minutes() + tooLong) >>> 1;
            Slot slot = fitNow(request, scope, now, new TimeLimit(middle), hinted);
            if (slot == null) tooLong = middle;
            else best = slot;
        }
        return best;
    }

    /** Null if it fits at no start between {@code from} and {@code before}. */
    @Nullable
    Slot earliest(Request request, Request.Option option, Instant now, Instant from, long before) {
        Instant relents = request.insistsUntil(occupancy.table.config(), now);
        Slot slot = sweep(request, option, now, from, Math.min(before, relents.toEpochMilli()));
        return slot != null ? slot : sweep(request, option, now, latest(from, relents), before);
    }

    static Instant latest(Instant one, Instant other) {
        return other.isAfter(one) ? other : one;
    }

    private @Nullable Slot fitNow(Request request, Scope scope, Instant now, TimeLimit limit, boolean hinted) {
        long end = scope.now + Request.millis(limit);
        if (!occupancy.licences.areFree(request, scope.now, scope.now, end)) return null;
        int switches = request.mostSwitches(occupancy.table.config(), now, now);
        Allocation found = occupancy.free.hasSleepers()
                ? scope.placement.find(new PresentSupply(scope, end, true, hinted, meter), switches)
                : null;
        if (found == null) found = scope.placement.find(new PresentSupply(scope, end, false, hinted, meter), switches);
        return found == null ? null : slot(now, found, limit);
    }

    /** Nodes and licences take turns at putting the start off, until they agree. */
    private @Nullable Slot sweep(Request request, Request.Option option, Instant now, Instant from, long before) {
        if (from.toEpochMilli() >= before) return null;
        int switches = request.mostSwitches(occupancy.table.config(), now, from);
        Scope scope = scope(request, option, now);
        long length = Request.millis(request.limit(option.placement().partition(), from));
        long start = occupancy.licences.earliest(request, scope.now, from.toEpochMilli(), length);
        while (start < before) {
            Sweep.Found found = new Sweep(scope, length, scratch, meter).earliest(start, before, switches);
            if (found == null) return null;
            start = occupancy.licences.earliest(request, scope.now, found.start(), length);
            if (start > found.start()) continue;
            Instant at = latest(from, Instant.ofEpochMilli(start));
            return slot(at, found.allocation(), request.limit(option.placement().partition(), at));
        }
        return null;
    }

    private Scope scope(Request request, Request.Option option, Instant now) {
        if (groups.size() > MAX_GROUPS) groups.clear();
        return new Scope(
                occupancy,
                request,
                option,
                now.toEpochMilli(),
                names -> groups.computeIfAbsent(names, occupancy.table::group));
    }

    private static Slot slot(Instant start, Allocation allocation, TimeLimit limit) {
        return new Slot(start, start.plusMillis(Request.millis(limit)), allocation, limit);
    }
}
