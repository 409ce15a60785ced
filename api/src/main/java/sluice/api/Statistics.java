package sluice.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the controller has done lately. Times are in microseconds.
 *
 * @param since its start, the last reset or midnight UTC; requests are not reset at midnight
 * @param cycles the scheduler's turns, of which one follows each batch of changes
 * @param plans the plans of the queue that were made for expected starts and reasons; their items are jobs
 * @param commits their items are the requests and reports that shared them
 */
public record Statistics(
        Instant now,
        Instant since,
        int activeRequests,
        Jobs jobs,
        Series cycles,
        Series plans,
        Series commits,
        List<Requests> byType,
        List<Requests> byUser) {

    public long cyclesPerMinute() {
        return cycles.count() / Math.max(1, Duration.between(since, now).toMinutes());
    }

    /** Without other users' requests. */
    public Statistics onlyOf(int uid) {
        List<Requests> own = byUser.stream().filter(user -> user.id() == uid).toList();
        return new Statistics(now, since, activeRequests, jobs, cycles, plans, commits, byType, own);
    }

    /** Each task of an array counts. The last two are as of now. */
    public record Jobs(
            long submitted, long started, long completed, long cancelled, long failed, long pending, long running) {}

    /** Something that is done again and again. */
    public record Series(
            long count,
            long totalMicros,
            long lastMicros,
            long maxMicros,
            long totalItems,
            long lastItems,
            @Nullable Instant lastAt) {
        public static final Series NONE = new Series(0, 0, 0, 0, 0, 0, null);

        public Series plus(long micros, long items, Instant at) {
            return new Series(
                    count + 1,
                    totalMicros + micros,
                    micros,
                    Math.max(maxMicros, micros),
                    totalItems + items,
                    items,
                    at);
        }

        public long meanMicros() {
            return totalMicros / Math.max(1, count);
        }

        public long meanItems() {
            return totalItems / Math.max(1, count);
        }
    }

    /** Those of one type, or of one user. */
    public record Requests(String name, int id, long count, long totalMicros) {
        public Requests plus(Requests other) {
            return new Requests(name, id, count + other.count, totalMicros + other.totalMicros);
        }

        public long meanMicros() {
            return totalMicros / count;
        }
    }
}
