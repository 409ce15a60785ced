package sluice.app.fabric;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.app.home.Home;
import sluice.model.command.Command;
import sluice.model.fabric.FabricView;

/**
 * Keeps a watcher running for as long as this daemon has the leading controller, and feeds that what it sees. While there is no
 * watcher, the last view stays in force. A leader that is not to watch makes the cluster forget the fabric.
 */
public final class FabricFeed implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(FabricFeed.class.getName());
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final long FIRST_SWEEP_PATIENCE_SECONDS = 20;

    private final Home home;
    private final WatchSetting setting;
    private final Supplier<Optional<Cluster>> leader;
    private final CountDownLatch firstNews = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile FeedStatus status = FeedStatus.STARTING;
    private @Nullable WatcherProcess watcher; // Guarded by this.
    private Duration pause = SHORTEST_PAUSE;

    /** {@code leader} gives an administrator's session, a new one each time, while this daemon leads. */
    public FabricFeed(Home home, WatchSetting setting, Supplier<Optional<Cluster>> leader) {
        this.home = home;
        this.setting = setting;
        this.leader = leader;
    }

    public void start() throws IOException {
        setting.rememberIn(home);
        if (setting.on()) status.noteIn(home);
        if (setting.on() || home.part() == Home.Part.CONTROLLER)
            Thread.ofPlatform().daemon().name("fabric-feed").start(this::keep);
        else leader.get().ifPresent(FabricFeed::forget);
    }

    /** For whoever has just turned it on, and should hear at once what is amiss. */
    public void warnAfterFirstSweep(Consumer<String> warn) {
        if (leader.get().isEmpty()) return;
        try {
            if (firstNews.await(FIRST_SWEEP_PATIENCE_SECONDS, TimeUnit.SECONDS))
                status.trouble().ifPresent(warn);
            else warn.accept("The fabric has not answered yet. `sluice status` tells when it has.");
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts the main thread", e);
        }
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        if (watcher != null) watcher.close();
    }

    private void keep() {
        try {
            do {
                try {
                    leader.get()
                            .ifPresentOrElse(
                                    setting.on() ? this::watch : FabricFeed::forget,
                                    () -> note(FeedStatus.STANDING_BY));
                } catch (RuntimeException failure) {
                    if (closed.getCount() > 0)
                        LOG.log(Level.WARNING, "The fabric could not be fed to the controller", failure);
                }
            } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException _) {
            close();
        }
    }

    private void watch(Cluster first) {
        FabricView view = first.fabric().orElse(FabricView.EMPTY);
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        try (WatcherProcess process = launch()) {
            process.begin(view);
            while (true) {
                Optional<FabricView> news = process.next();
                Cluster cluster = leader.get().orElse(null);
                pause = SHORTEST_PAUSE;
                if (cluster == null) return;
                view = news.orElse(view);
                if (news.isPresent() || !cluster.fabric().equals(Optional.of(view))) feed(cluster, view);
                else note(FeedStatus.of(view, cluster.config().nodes()));
            }
        } catch (IOException _) {
            if (closed.getCount() == 0) return;
            FabricView stale =
                    view.withTrouble("The fabric's watcher has ended, and is started again. See the daemon's log.");
            leader.get().ifPresent(cluster -> feed(cluster, stale));
        }
    }

    private synchronized WatcherProcess launch() throws IOException {
        if (closed.getCount() == 0) throw new IOException("the daemon is stopping");
        watcher = new WatcherProcess(setting, home.scratch());
        return watcher;
    }

    private void feed(Cluster cluster, FabricView view) {
        cluster.execute("fabric", new Command.FeedFabric(view, setting.everyLinkCounts()));
        note(FeedStatus.of(view, cluster.config().nodes()));
    }

    private void note(FeedStatus now) {
        if (!setting.on() || now.equals(status)) return;
        status = now;
        LOG.log(now.trouble().isPresent() ? Level.WARNING : Level.INFO, "Fabric: " + now);
        now.noteIn(home);
        firstNews.countDown();
    }

    private static void forget(Cluster cluster) {
        if (cluster.fabric().isPresent()) cluster.execute("fabric", new Command.FeedFabric(null, false));
    }
}
