package sluice.model.responsive;

import java.util.ArrayList;
import java.util.List;
import sluice.model.event.Entry;
import sluice.model.job.Job;
import sluice.model.resource.Totals;

/**
 * How long a user's last jobs ran.
 *
 * @param runs the latest first
 */
public record RecentRuns(int uid, List<Sample> runs) implements Entry {
    public static final int MAX_RUNS = 16;

    /** Users whose ids differ by a multiple of this share an entry, and the one whose job ended last has it. */
    public static final int MAX_USERS = 1 << 16;

    /** A job's name is kept as a hash, since all that matters is whether another has the same. */
    public record Sample(int name, long limitSeconds, long cpus, long gpus, long seconds) {
        public static Sample of(Job job, long seconds) {
            Totals asked = job.requested();
            return new Sample(
                    job.spec().name().hashCode(),
                    job.spec().timing().limit().duration().toSeconds(),
                    asked.cpus(),
                    asked.gpus(),
                    seconds);
        }
    }

    public RecentRuns {
        runs = List.copyOf(runs);
    }

    public static String keyOf(int uid) {
        return Integer.toString(Math.floorMod(uid, MAX_USERS));
    }

    @Override
    public String key() {
        return keyOf(uid);
    }

    public RecentRuns plus(Sample latest) {
        var kept = new ArrayList<>(runs.subList(0, Math.min(runs.size(), MAX_RUNS - 1)));
        kept.addFirst(latest);
        return new RecentRuns(uid, kept);
    }
}
