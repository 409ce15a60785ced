package sluice.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The future of one node, or of the licences: the jobs that are there, and on top of them a plan's bookings. */
final class Timeline {
    private final List<Stay> residents = new ArrayList<>();
    private final List<Stay> bookings = new ArrayList<>();
    private final Profile unplanned;
    /** Null while there is no booking, so that a plan is dropped without undoing it. */
    private @Nullable Profile planned;

    /** No resident is expected to leave before this. */
    private long firstLeaves = Profile.NEVER;

    private int ownerOnlyResidents;
    private boolean ownerOnlyBookings;

    Timeline(long[] quantities) {
        unplanned = new Profile(quantities);
    }

    void house(Stay stay) {
        residents.add(stay);
        if (stay.ownerOnly) ownerOnlyResidents++;
        take(stay);
    }

    void evict(Stay stay) {
        residents.remove(stay);
        if (stay.ownerOnly) ownerOnlyResidents--;
        give(stay);
    }

    void book(Stay stay) {
        if (planned == null) planned = new Profile(unplanned);
        bookings.add(stay);
        ownerOnlyBookings |= stay.ownerOnly;
        planned.take(stay.from, stay.until(), stay.amounts);
    }

    void unbookLast() {
        Stay stay = bookings.removeLast();
        if (planned != null) planned.give(stay.from, stay.until(), stay.amounts);
    }

    void clearBookings() {
        bookings.clear();
        planned = null;
        ownerOnlyBookings = false;
    }

    boolean isBooked() {
        return planned != null;
    }

    /** What no running job holds. */
    long freeNow(int quantity) {
        return unplanned.atFirst(quantity);
    }

    /** What is free from now on. */
    Profile profile(long now) {
        if (firstLeaves <= now) prolongOverdue(now);
        return planned != null ? planned : unplanned;
    }

    /** Whether {@code --exclusive=user}, of this job or of another, lets it in. */
    boolean admits(int uid, boolean ownerOnly, long from, long until) {
        if (!ownerOnly && ownerOnlyResidents == 0 && !ownerOnlyBookings) return true;
        return during(from, until).noneMatch(stay -> stay.uid != uid && (ownerOnly || stay.ownerOnly));
    }

    Stream<Stay> leavingBy(long now, long moment) {
        prolongOverdue(now);
        return during(now, moment).filter(stay -> stay.until() <= moment);
    }

    private Stream<Stay> during(long from, long until) {
        return Stream.concat(residents.stream(), bookings.stream()).filter(stay -> stay.overlaps(from, until));
    }

    private void prolongOverdue(long now) {
        for (Stay stay : residents) {
            if (stay.until() > now) continue;
            give(stay);
            stay.prolong(now);
            take(stay);
        }
        firstLeaves = unplanned.changeAfter(Profile.ALWAYS);
    }

    private void take(Stay stay) {
        firstLeaves = Math.min(firstLeaves, stay.until());
        unplanned.take(stay.from, stay.until(), stay.amounts);
        if (planned != null) planned.take(stay.from, stay.until(), stay.amounts);
    }

    private void give(Stay stay) {
        unplanned.give(stay.from, stay.until(), stay.amounts);
        if (planned != null) planned.give(stay.from, stay.until(), stay.amounts);
    }
}
