package sluice.controller;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import sluice.api.ClusterStopping;
import sluice.model.config.ClusterConfig;
import sluice.model.job.JobId;
import sluice.store.History;

/** PurgeJobAfter. It searches on a thread of its own, and gives the writer a little to delete at a time. */
final class Retention implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMinutes(10);

    /** After each deletion it rests so many times as long, which leaves the writer to its other work. */
    private static final int RESTS = 3;

    private static final System.Logger LOG = System.getLogger(Retention.class.getName());

    private final Supplier<ClusterConfig> config;
    private final History history;
    private final WriterLoop writer;
    private final InstantSource clock;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("retention").factory());

    Retention(Supplier<ClusterConfig> config, History history, WriterLoop writer, InstantSource clock) {
        this.config = config;
        this.history = history;
        this.writer = writer;
        this.clock = clock;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down, and logs its own failures.
    void start() {
        thread.scheduleWithFixedDelay(this::purge, 0, INTERVAL.toSeconds(), TimeUnit.SECONDS);
    }

    /** The writer must have been closed. */
    @Override
    public void close() {
        thread.shutdownNow();
        thread.close();
    }

    private void purge() {
        Duration kept = config.get().purgeJobAfter();
        if (kept == null) return;
        Instant cutOff = clock.instant().minus(kept);
        try {
            history.expired(cutOff, ids -> delete(ids, cutOff, kept));
        } catch (ClusterStopping _) {
            // The next start goes on with it.
        } catch (RuntimeException failure) {
            LOG.log(System.Logger.Level.WARNING, "Old jobs could not be purged", failure);
        }
    }

    /** False if the purge should end, as it must when a reconfiguration takes the setting back. */
    private boolean delete(List<JobId> ids, Instant cutOff, Duration kept) {
        for (int done = 0; !thread.isShutdown() && kept.equals(config.get().purgeJobAfter()); ) {
            if (done == ids.size()) return true;
            long began = System.nanoTime();
            done += writer.purge(ids.subList(done, ids.size()), cutOff);
            LockSupport.parkNanos(RESTS * (System.nanoTime() - began));
        }
        return false;
    }
}
