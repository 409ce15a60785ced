package sluice.api;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets only so many calls of each user into a queue that all share. The rest wait behind that user's own, so a flood
 * delays anybody else by no more than that many. Safe across threads.
 */
public final class Turnstile {
    private final int callsPerUser;
    private final Map<Integer, Lane> lanes = new HashMap<>();

    private final class Lane {
        final Semaphore places = new Semaphore(callsPerUser, true);
        int callers;
    }

    public Turnstile(int callsPerUser) {
        this.callsPerUser = callsPerUser;
    }

    public <T extends @Nullable Object> T pass(int uid, Supplier<T> call) {
        Lane lane = join(uid);
        lane.places.acquireUninterruptibly();
        try {
            return call.get();
        } finally {
            lane.places.release();
            leave(uid, lane);
        }
    }

    private synchronized Lane join(int uid) {
        Lane lane = lanes.computeIfAbsent(uid, _ -> new Lane());
        lane.callers++;
        return lane;
    }

    private synchronized void leave(int uid, Lane lane) {
        if (--lane.callers == 0) lanes.remove(uid);
    }
}
