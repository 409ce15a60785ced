package sluice.fabric.manage;

import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Why the manager's thread should wake. Any thread rings it, and many rings for one reason count as one. */
final class Alarm {
    enum Reason {
        FABRIC_CHANGED,
        GROUPS_CHANGED
    }

    private final Set<Reason> rung = EnumSet.noneOf(Reason.class);

    synchronized void ring(Reason reason) {
        rung.add(reason);
        notifyAll();
    }

    /** The reasons since the last call; none if the deadline, by {@link System#nanoTime}, came first. */
    synchronized Set<Reason> await(long deadlineNanos) throws InterruptedException {
        while (rung.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        Set<Reason> reasons = Set.copyOf(rung);
        rung.clear();
        return reasons;
    }
}
