package sluice.app.daemon;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import sluice.api.RequestIds;
import sluice.app.fabric.FabricFeed;
import sluice.app.failover.AgentStation;
import sluice.app.failover.ControllerStation;
import sluice.app.home.Ageing;
import sluice.app.home.Build;
import sluice.app.home.Deadline;
import sluice.app.home.Folders;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.app.home.Sharing;
import sluice.app.log.Log;
import sluice.app.warmup.WarmUp;
import sluice.app.web.WebService;
import sluice.cli.client.ClientServer;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * Takes the home's lock, opens the cluster, and only then listens: a daemon that answers can run jobs. A signal stops
 * it, in the reverse order. Jobs run on either way, and a crash leaves nothing that the next start does not handle.
 */
public final class Daemon {
    /** For a killed daemon to let go of the lock, or another starting one to answer. */
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);

    private static final int WARM_UP_ROUNDS = Integer.getInteger("sluice.warmUpRounds", 30);

    private static final System.Logger LOG = System.getLogger(Daemon.class.getName());

    private final Home home;
    private final Build build;
    private final UpOptions options;
    private final WarmUp warmUp;

    public Daemon(Home home, Build build, UpOptions options) {
        this.home = home;
        this.build = build;
        this.options = options;
        warmUp = new WarmUp(home.folder().relativize(home.scratch()).resolve("warm-up"), build, WARM_UP_ROUNDS);
    }

    /** Returns only if another daemon has the home, or if this one is run to train the build's start-up cache. */
    public int run() throws IOException {
        home.requireOurs("start it");
        Optional<LockFile> lock = takeHome();
        if (lock.isEmpty()) return 0;
        try (var _ = lock.get()) {
            Home.replaceLine(
                    home.pidFile(), Long.toString(ProcessHandle.current().pid()));
            try {
                start();
            } catch (IOException | RuntimeException e) {
                Files.deleteIfExists(home.pidFile());
                throw e;
            }
            warmUp();
            if (Boolean.getBoolean("sluice.training")) return 0;
            while (true) LockSupport.park(this);
        }
    }

    private Optional<LockFile> takeHome() throws IOException {
        var deadline = new Deadline(LOCK_PATIENCE);
        do {
            Optional<LockFile> lock = LockFile.tryTake(home.daemonLock());
            if (lock.isPresent() || DaemonFacts.ask(home).isPresent()) return lock;
        } while (deadline.pause());
        throw new Refused(
                Code.BAD_VALUE,
                "Another daemon has " + home.folder() + " but does not answer.",
                "`sluice down` ends it.");
    }

    private void start() throws IOException {
        Log.writeTo(home.log());
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, fault) -> LOG.log(Level.ERROR, "Thread " + thread.getName() + " failed", fault));
        Folders.delete(home.scratch());
        // SQLite's driver unpacks a library at each start, and a killed daemon would leave it in /tmp.
        System.setProperty(
                "org.sqlite.tmpdir", Files.createDirectory(home.scratch()).toString());
        if (home.isShared()) Sharing.open(home, build, Daemon::warn);
        build.provideCommands(home);

        boolean shared = options.shared(home);
        Station station = switch (options.role(home)) {
            case Role.Head head -> open(head, shared);
            case Role.Joined joined -> JoinedMachine.open(home, build, joined, Daemon::warn);
        };
        if (shared && !home.isShared()) { // Only now, so that a start that fails leaves a personal cluster as it was.
            Sharing.mark(home);
            Sharing.open(home, build, Daemon::warn);
        }
        Hangup.reconfigures(station);
        var web = new WebService(home, build, station);
        if (home.part() != Home.Part.CONTROLLER) web.resume(Daemon::warn); // It goes where the commands are.
        var fabric = new FabricFeed(
                home,
                options.fabric(home),
                () -> station.controller()
                        .map(leader -> leader.session(LocalCluster.DAEMON, RequestIds.fresh(Instant.now()))));
        if (home.part() != Home.Part.AGENT) fabric.start();
        if (options.asksForFabric()) fabric.warnAfterFirstSweep(Daemon::warn);
        var reception = new Reception(station, web, build, shared);
        ClientServer server = ClientServer.start(home.ownSocket(), shared, reception);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, fabric, web, station), "stop"));

        String summary = reception.facts().summary();
        LOG.log(Level.INFO, "Build " + build.id() + " is up: " + summary);
        if (options.foreground()) System.out.println("Sluice is up: " + summary);
        removeUnusedBuilds();
        Ageing.exempt(home);
    }

    private Station open(Role.Head role, boolean shared) throws IOException {
        return switch (home.part()) {
            case WHOLE -> LocalCluster.open(home, build, options.configFile(home), role, shared, Daemon::warn);
            case CONTROLLER -> ControllerStation.open(home, build, options, role, shared, Daemon::warn);
            case AGENT -> AgentStation.open(home, build, role, Daemon::warn);
        };
    }

    private void warmUp() {
        if (WARM_UP_ROUNDS <= 0) return;
        try {
            warmUp.run();
            LOG.log(Level.INFO, "Warmed up.");
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.WARNING, "The warm-up failed, so the first commands will be slower", e);
        }
    }

    private void removeUnusedBuilds() {
        try {
            build.removeUnusedOthers(home);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "An old build could not be removed", e);
        }
    }

    private void stop(ClientServer server, FabricFeed fabric, WebService web, Station station) {
        int status = 0;
        try (station;
                web;
                fabric) {
            server.close();
            warmUp.stop();
            Files.deleteIfExists(home.pidFile());
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.ERROR, "The stop was not clean", e);
            status = 1;
        }
        Ageing.exempt(home);
        LOG.log(Level.INFO, "Stopped. Running jobs carry on.");
        Runtime.getRuntime().halt(status); // The JVM's own 143 would look like a failure to systemd.
    }

    /** {@code sluice up} shows what is written to standard error before the daemon answers. */
    private static void warn(String warning) {
        System.err.println("sluice: warning: " + warning);
        LOG.log(Level.WARNING, warning);
    }
}
