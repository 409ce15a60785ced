package sluice.core.plan;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Need;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Offer;
import sluice.core.placement.Room;
import sluice.core.placement.Supply;
import sluice.core.placement.Tally;
import sluice.model.resource.Allocation;

/**
 * Finds the first moment at which a job fits. It moves through time, looks at a node only when its {@link Bounds} or its
 * profile say that it may have something new to offer, and tries to place the job whenever the offers add up to enough.
 */
final class Sweep implements Supply {
    /**
     * Offers can add up and yet not do, as for --contiguous. After so many such tries the moments are thinned out, which
     * may make the start a little late.
     */
    private static final int MAX_EXACT_TRIES = 64;

    private final Scope scope;
    private final Scratch scratch;
    private final Meter meter;
    private final long length;
    private final long[] need;
    private final Bounds bounds;
    private final Tally tally;
    private long moment;

    record Found(long start, Allocation allocation) {}

    /** Arrays that are as long as the table, and so are kept from one sweep to the next. */
    static final class Scratch {
        /** Holds nodes by their positions, and blocks by the complements of their numbers. */
        private final Agenda agenda = new Agenda();

        private final long[] seen;
        private final long[] blockDue;
        private final long[] nextLook;
        private final @Nullable Offer[] offers;

        Scratch(NodeTable table) {
            seen = new long[table.blocks()];
            blockDue = new long[table.blocks()];
            nextLook = new long[table.size()];
            offers = new Offer[table.size()];
        }
    }

    Sweep(Scope scope, long length, Scratch scratch, Meter meter) {
        this.scope = scope;
        this.length = length;
        this.scratch = scratch;
        this.meter = meter;
        need = Room.quantities(scope.placement.need());
        bounds = scope.occupancy.hints.starts(scope.placement.group(), scope.placement.need(), length);
        tally = scope.placement.tally();
    }

    /** Null if it does not fit at any start between the two. */
    @Nullable
    Found earliest(long from, long before, int mostSwitches) {
        if (!begin(from)) return null;
        Agenda agenda = scratch.agenda;
        long considered = Profile.ALWAYS;
        int tries = 0;
        int toSkip = 0;
        boolean skipped = false;
        while (!agenda.isEmpty() && agenda.firstMoment() < before) {
            moment = agenda.firstMoment();
            int item = agenda.removeFirst();
            if (item < 0) openBlock(~item);
            else look(item);
            if (moment == considered || !tally.isEnough()) continue;
            considered = moment;
            skipped = toSkip-- > 0;
            if (skipped) continue;
            Found found = place(mostSwitches);
            if (found != null) return found;
            toSkip = Math.max(0, ++tries - MAX_EXACT_TRIES);
        }
        return skipped ? place(mostSwitches) : null;
    }

    @Override
    public Sieve sieve(Need wanted) {
        return this::candidates;
    }

    private long candidates(int block, long among) {
        if (bounds.ofBlock(block) > moment || !mayEverDo(block)) return 0;
        long open = among & scope.open(block, moment, moment + length);
        long nodes = scratch.blockDue[block] > moment ? 0 : bounds.atMost(block, open & ~scratch.seen[block], moment);
        for (long seen = open & scratch.seen[block]; seen != 0; seen &= seen - 1) {
            int position = block * NodeGroup.BLOCK + Long.numberOfTrailingZeros(seen);
            if (scratch.offers[position] != null || scratch.nextLook[position] <= moment) nodes |= seen & -seen;
        }
        return nodes;
    }

    private boolean mayEverDo(int block) {
        return scope.occupancy.table.mayEverMeet(block, scope.placement.need());
    }

    @Override
    public @Nullable Room room(int position) {
        meter.add(Meter.NODE);
        return scope.room(position, moment, moment + length);
    }

    /** False if too few nodes are in service. */
    private boolean begin(long from) {
        scratch.agenda.clear();
        Arrays.fill(scratch.seen, 0);
        int fewest = scope.placement.fewestNodes();
        int usable = 0;
        for (int block = 0; block < scratch.seen.length; block++) {
            long nodes = mayEverDo(block) ? scope.usable(block) : 0;
            if (usable < fewest) usable += Long.bitCount(nodes);
            schedule(block, nodes == 0 ? Profile.NEVER : Math.max(from, bounds.ofBlock(block)));
        }
        meter.add(Meter.NODE + scratch.seen.length / 2);
        return usable >= fewest;
    }

    private @Nullable Found place(int mostSwitches) {
        Allocation allocation = scope.placement.find(this, mostSwitches);
        return allocation == null ? null : new Found(moment, allocation);
    }

    private void schedule(int block, long due) {
        scratch.blockDue[block] = due;
        scratch.agenda.add(due, ~block);
    }

    /** Takes a first look at those of its nodes whose bounds have come, and stops early if the job may fit. */
    private void openBlock(int block) {
        meter.add(Meter.NODE);
        long members = scope.placement.group().block(block) & scope.occupancy.free.inService(block);
        long unseen = scope.usable(block) & ~scratch.seen[block];
        long due = bounds.divide(block, moment);
        long leastUnseen = bounds.leastOfTheRest();
        long leastOfAll = leastUnseen;
        boolean enough = false;
        for (; due != 0; due &= due - 1) {
            long bit = due & -due;
            int position = block * NodeGroup.BLOCK + Long.numberOfTrailingZeros(due);
            if ((members & bit) == 0) bounds.raise(position, Profile.NEVER);
            long bound = bounds.ofNode(position);
            if ((unseen & bit) != 0) {
                if (!enough) bound = refresh(position, bound);
                if (bound <= moment && !enough) {
                    scratch.seen[block] |= bit;
                    scratch.offers[position] = null;
                    look(position);
                    if (scratch.offers[position] == null) bounds.misled++;
                    enough = tally.isEnough();
                } else if (bound < leastUnseen) {
                    leastUnseen = bound;
                }
            }
            if (bound < leastOfAll) leastOfAll = bound;
        }
        bounds.raiseBlock(block, leastOfAll);
        schedule(block, (unseen & ~scratch.seen[block]) == 0 ? Profile.NEVER : Math.max(moment, leastUnseen));
    }

    /** The true answer to the rounded question, which is no earlier than the old bound. */
    private long refresh(int position, long bound) {
        meter.add(Meter.NODE / 2);
        long exact = scope.profile(position).earliest(Math.max(bound, scope.now), bounds.length, bounds.need);
        bounds.raise(position, exact);
        return exact;
    }

    private void look(int position) {
        meter.add(Meter.NODE);
        Offer old = scratch.offers[position];
        if (old != null) tally.count(old, -1);
        Profile profile = scope.profile(position);
        long next = profile.earliest(moment, length, need);
        Offer offer = null;
        if (next == moment) {
            Room room = scope.room(position, moment, moment + length);
            offer = room == null ? null : scope.placement.offer(position, room);
            next = offer == null ? profile.changeAfter(moment) : profile.leastChangesAfter(moment, length);
            next = Math.min(next, scope.opensAfter(position, moment));
        }
        if (offer != null) tally.count(offer, 1);
        scratch.offers[position] = offer;
        scratch.nextLook[position] = next;
        scratch.agenda.add(next, position);
    }
}
