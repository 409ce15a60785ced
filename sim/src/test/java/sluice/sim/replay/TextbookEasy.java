package sluice.sim.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** EASY backfilling with its shadow time and extra processors. It shares no code with the scheduler. */
final class TextbookEasy {
    private final List<LoggedJob> queue = new ArrayList<>();
    private final List<LoggedJob> running = new ArrayList<>();
    private final Map<Long, Long> starts = new HashMap<>();
    private int free;
    private long now;

    static List<Long> waits(List<LoggedJob> jobs, int cpus) {
        var easy = new TextbookEasy();
        easy.free = cpus;
        easy.run(new ArrayList<>(jobs));
        return jobs.stream().map(job -> easy.started(job) - job.submitted()).toList();
    }

    private void run(List<LoggedJob> coming) {
        while (!coming.isEmpty() || !queue.isEmpty()) {
            now = coming.isEmpty() ? Long.MAX_VALUE : coming.getFirst().submitted();
            for (LoggedJob job : running) now = Math.min(now, started(job) + job.run());
            for (LoggedJob job : List.copyOf(running)) {
                if (started(job) + job.run() == now && running.remove(job)) free += width(job);
            }
            while (!coming.isEmpty() && coming.getFirst().submitted() == now) queue.add(coming.removeFirst());
            while (!queue.isEmpty() && width(queue.getFirst()) <= free) start(queue.getFirst());
            if (!queue.isEmpty()) backfill();
        }
    }

    private void backfill() {
        running.sort(Comparator.comparingLong(job -> started(job) + limit(job)));
        int extra = free - width(queue.getFirst());
        long shadow = now;
        for (LoggedJob job : running) {
            if (extra >= 0 && started(job) + limit(job) > shadow) break;
            extra += width(job);
            shadow = started(job) + limit(job);
        }
        for (LoggedJob job : List.copyOf(queue.subList(1, queue.size()))) {
            boolean endsInTime = now + limit(job) <= shadow;
            if (width(job) > free || (!endsInTime && width(job) > extra)) continue;
            if (!endsInTime) extra -= width(job);
            start(job);
        }
    }

    private void start(LoggedJob job) {
        queue.remove(job);
        running.add(job);
        starts.put(job.number(), now);
        free -= width(job);
    }

    private long started(LoggedJob job) {
        return starts.getOrDefault(job.number(), -1L);
    }

    private static int width(LoggedJob job) {
        return job.spec().resources().tasks();
    }

    private static long limit(LoggedJob job) {
        return job.spec().timing().limit().duration().toSeconds();
    }
}
