package sluice.controller.hooks;

import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs tasks in order of arrival, so many at a time. It has no thread while it has no task. */
final class Lane {
    private static final int MAX_WAITING = 100_000;
    private static final System.Logger LOG = System.getLogger(Lane.class.getName());

    private final String name;
    private final ThreadPoolExecutor threads;

    interface Task {
        void run() throws InterruptedException;
    }

    Lane(String name, int width) {
        this.name = name;
        threads = new ThreadPoolExecutor(
                width,
                width,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                Thread.ofPlatform().daemon().name(name).factory());
        threads.allowCoreThreadTimeOut(true);
    }

    /** Never waits. False if there is no room for the task, which is logged. */
    boolean offer(Task task) {
        try {
            threads.execute(() -> run(task));
            return true;
        } catch (RejectedExecutionException _) {
            LOG.log(System.Logger.Level.WARNING, "A run of " + name + " was dropped: " + MAX_WAITING + " are waiting");
            return false;
        }
    }

    /** Lets the tasks go on for so long, then interrupts them, which kills their programs, and waits for that. */
    void close(Duration patience) throws InterruptedException {
        threads.shutdown();
        if (threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS)) return;
        int dropped = threads.shutdownNow().size();
        if (dropped > 0) LOG.log(System.Logger.Level.WARNING, dropped + " waiting runs of " + name + " were dropped");
        threads.awaitTermination(5, TimeUnit.SECONDS);
    }

    private void run(Task task) {
        try {
            task.run();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException bug) {
            LOG.log(System.Logger.Level.ERROR, "Could not run " + name, bug);
        }
    }
}
