package sluice.app.control;

import java.io.IOException;
import java.util.Optional;
import sluice.app.backup.Move;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.DaemonFacts;
import sluice.app.daemon.UpOptions;
import sluice.app.fabric.WatchSetting;
import sluice.app.failover.StoreChoice;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * {@code sluice up}: installs this build in the home, starts its daemon, and returns once that answers. The control lock
 * makes two at once take turns, and the second then finds the cluster up.
 */
public final class Up {
    private final Home home;
    private final Build build;
    private final UpOptions options;

    public Up(Home home, Build build, UpOptions options) {
        this.home = home;
        this.build = build;
        this.options = options;
    }

    public int run() throws IOException {
        if (!home.isOurs()) return asOrdinaryUser();
        boolean shared = options.shared(home);
        Role role = options.role(home);
        WatchSetting fabric = options.fabric(home);
        try (var _ = LockFile.take(home.controlLock())) {
            Optional<DaemonFacts> running = DaemonFacts.ask(home.asMain());
            if (running.isPresent()) {
                reportRunning(running.get(), role, shared);
                if (!fabric.equals(WatchSetting.of(home))) noteDifference("setting for the fabric");
                return running.get().link().refused() ? 1 : 0;
            }
            home.requireRoom();
            StoreChoice before = StoreChoice.of(home);
            boolean moved = new Move(home).to(options.store(home));
            Build installed = build.installIn(home);
            if (role instanceof Role.Head) ClusterSize.noteIn(home, options.configFile(home));
            if (options.foreground()) return DaemonProcess.RUN_IN_FOREGROUND;
            int status = start(installed);
            if (status != 0 && !moved) before.rememberIn(home);
            if (status == 0 && !moved) PromptExit.succeed(); // After a move, SQLite's driver has files to delete.
            return status;
        }
    }

    private int start(Build installed) throws IOException {
        var daemon = new DaemonProcess(home.asMain());
        DaemonFacts facts = daemon.start(installed, options.arguments()).orElse(null);
        if (facts == null) return 1;
        if (facts.link().refused()) {
            daemon.stop();
            throw new Refused(Code.ACCESS_DENIED, facts.link().trouble(), "");
        }
        System.out.println("Sluice is up: " + facts.summary());
        Status.printRows(facts.link());
        noteTrouble(facts);
        return 0;
    }

    /** Instructions that begin with {@code sluice up} then work on a shared machine too. */
    private int asOrdinaryUser() throws IOException {
        Optional<DaemonFacts> running = DaemonFacts.ask(home);
        if (running.isEmpty() || !options.isPlain() || options.foreground()) home.requireOurs("start it");
        running.ifPresent(daemon -> System.out.println("Sluice is already up: " + daemon.summary()));
        return 0;
    }

    private void reportRunning(DaemonFacts daemon, Role role, boolean shared) throws IOException {
        System.out.println("Sluice is already up: " + daemon.summary());
        noteTrouble(daemon);
        if (!daemon.build().equals(build.id())) noteDifference("build");
        if (role instanceof Role.Joined) return;
        if (!daemon.state().configDigest().equals(wantedConfigDigest())) noteDifference("configuration");
        if (!options.store(home).equals(StoreChoice.of(home))) noteDifference("store");
        else if (daemon.shared() != shared || !daemon.state().role().equals(role.format())) noteDifference("role");
    }

    private static void noteTrouble(DaemonFacts daemon) {
        if (!daemon.link().trouble().isEmpty())
            System.err.println("sluice: warning: " + daemon.link().trouble());
    }

    /** A remembered file that has gone or gone bad differs from what runs, but is no reason to fail. */
    private String wantedConfigDigest() throws IOException {
        try {
            return Configuration.load(options.configFile(home)).digest();
        } catch (Refused refused) {
            if (options.namesConfig()) throw refused;
            return "";
        }
    }

    private static void noteDifference(String what) {
        System.err.println("sluice: warning: The daemon runs with a different " + what
                + ". To switch, run `sluice down` and then this command again; running jobs carry on.");
    }
}
