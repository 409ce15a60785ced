package sluice.app.failover;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import sluice.app.control.DaemonProcess;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Keeps the home's agent running for as long as the controller does. One that outlived the last controller is kept. */
final class AgentKeeper implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);
    private static final System.Logger LOG = System.getLogger(AgentKeeper.class.getName());

    private final Home home;
    private final Build build;
    private final DaemonProcess process;
    private boolean closed; // Guarded by this.

    AgentKeeper(Home home, Build build) {
        this.home = home.asAgent();
        this.build = build;
        process = new DaemonProcess(this.home);
    }

    /** Returns once an agent of this build and role answers. */
    void start(Role.Head role, boolean shared) throws IOException {
        boolean fits = DaemonFacts.ask(home)
                .filter(facts -> facts.build().equals(build.id())
                        && facts.shared() == shared
                        && facts.state().role().equals(role.format()))
                .isPresent();
        if (!fits) {
            process.stop();
            startAgent();
        }
        Thread.ofVirtual().name("agent-keeper").start(this::keep);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        process.stop();
    }

    private void keep() {
        while (true) {
            LockSupport.parkNanos(INTERVAL.toNanos());
            try {
                synchronized (this) {
                    if (closed || !Files.exists(home.folder())) return;
                    if (LockFile.isHeld(home.daemonLock())) continue;
                    LOG.log(Level.WARNING, "The agent has ended, and is started again.");
                    startAgent();
                }
            } catch (IOException | Refused failure) {
                LOG.log(Level.ERROR, "The agent cannot be started: " + failure.getMessage());
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            }
        }
    }

    private void startAgent() throws IOException {
        if (process.start(build, List.of(AgentStation.ARGUMENT)).isEmpty())
            throw new Refused(Code.BAD_VALUE, "The agent did not start.", "Its log is " + home.log() + ".");
    }
}
