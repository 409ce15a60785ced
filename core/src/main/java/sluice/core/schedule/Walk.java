package sluice.core.schedule;

import java.util.Collections;
import java.util.Iterator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;

/** Goes through the lines' first jobs in order, and through any others that it is given. The queue may change meanwhile. */
final class Walk {
    private final ReadyQueue ready;
    private final PriorityQueue<Place> given = new PriorityQueue<>();
    private Iterator<Place> firsts = Collections.emptyIterator();
    private long changesSeen = -1;
    private @Nullable Place lastFirst;
    private @Nullable Place nextFirst;

    Walk(ReadyQueue ready) {
        this.ready = ready;
    }

    /** Null at the end. */
    @Nullable
    Place peek() {
        if (changesSeen != ready.changes()) {
            changesSeen = ready.changes();
            firsts = ready.firstsAfter(lastFirst);
            nextFirst = firsts.hasNext() ? firsts.next() : null;
        }
        Place other = given.peek();
        return other != null && (nextFirst == null || other.isAheadOf(nextFirst)) ? other : nextFirst;
    }

    /** Goes past what {@link #peek} has just returned. */
    void advance() {
        Place other = given.peek();
        if (other != null && (nextFirst == null || other.isAheadOf(nextFirst))) {
            given.remove();
        } else {
            lastFirst = nextFirst;
            nextFirst = firsts.hasNext() ? firsts.next() : null;
        }
    }

    /** Adds a job that is not the first of its line. */
    void add(Place place) {
        given.add(place);
    }

    /** Makes sure of a job that has become the first of its line, even if the walk is past it. */
    void include(Place first) {
        if (hasPassed(first)) given.add(first);
    }

    boolean hasPassed(Place place) {
        return lastFirst != null && !lastFirst.isAheadOf(place);
    }

    /** The last of the first jobs that it has gone past. */
    @Nullable
    Place position() {
        return lastFirst;
    }

    void skipTo(Place place) {
        lastFirst = place;
        changesSeen = -1;
    }
}
