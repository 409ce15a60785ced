package sluice.sim.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/** Runs many schedules on all cores, or tells one in full. {@code sim/soak} starts it, and has checked its arguments. */
public final class Soak {
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(10);

    private final AtomicLong nextSeed;
    private final long endSeed;
    private final int maxFailures;
    private final long startNanos = System.nanoTime();

    // Guarded by this.
    private Summary total = Summary.NONE;
    private long passed;
    private int failed;

    private Soak(long first, long count, int maxFailures) {
        nextSeed = new AtomicLong(first);
        endSeed = first + count;
        this.maxFailures = maxFailures;
    }

    /** Takes one seed; or the first seed, how many to run, and after how many failures to stop. */
    public static void main(String[] arguments) throws InterruptedException {
        long first = Long.parseLong(arguments[0]);
        if (arguments.length == 1) print(Simulation.run(first, new Trace(System.out)));
        else if (!new Soak(first, Long.parseLong(arguments[1]), Integer.parseInt(arguments[2])).run()) System.exit(1);
    }

    private boolean run() throws InterruptedException {
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++)
            workers.add(Thread.ofPlatform().start(this::work));
        for (Thread worker : workers) while (!worker.join(PROGRESS_INTERVAL)) printProgress();
        synchronized (this) {
            printProgress();
            print(total);
            return failed == 0;
        }
    }

    private void work() {
        for (long seed = nextSeed.getAndIncrement(); seed < endSeed; seed = nextSeed.getAndIncrement()) {
            try {
                pass(Simulation.run(seed));
            } catch (Violation violation) {
                fail(violation);
            }
        }
    }

    private synchronized void pass(Summary summary) {
        passed++;
        total = total.plus(summary);
    }

    private synchronized void fail(Violation violation) {
        System.out.println(violation.getMessage());
        if (++failed >= maxFailures) nextSeed.set(endSeed);
    }

    private synchronized void printProgress() {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        System.out.printf(
                "%d passed, %d failed in %.0f s (%.0f a second)%n",
                passed, failed, seconds, (passed + failed) / seconds);
    }

    private static void print(Summary summary) {
        for (Happening each : Happening.values())
            System.out.println(each.name().toLowerCase(Locale.ROOT) + " " + summary.count(each));
        System.out.println("fingerprint " + Long.toHexString(summary.fingerprint()));
    }
}
