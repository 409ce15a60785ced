package sluice.core.admission;

import sluice.core.state.Snapshot;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/**
 * Holds the queue to MaxJobCount, and so bounds the daemon's memory. The last tenth is for users with few jobs, since a
 * flood that could fill the queue would lock them out.
 */
final class QueueRoom {
    private QueueRoom() {}

    static void check(Caller caller, int newRecords, Snapshot cluster) {
        int limit = cluster.config().maxJobCount();
        long total = (long) cluster.jobs().size() + newRecords;
        if (total > limit) throw full("The queue is full: MaxJobCount is %d.".formatted(limit));
        if (total <= limit - limit / 10 || caller.administrator()) return;
        int few = Math.max(1, limit / 100);
        int own = cluster.ledger().recordsOf(caller.user().name());
        if (own + newRecords > few) {
            throw full(
                    "The queue is near its MaxJobCount of %d. The rest is for users with fewer than %d jobs, and you have %d."
                            .formatted(limit, few, own));
        }
    }

    private static Refused full(String cause) {
        return new Refused(
                Code.OVER_LIMIT, cause, "Wait for some to end, or submit an array, which counts once while it waits.");
    }
}
