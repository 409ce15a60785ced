package sluice.app.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sluice.app.daemon.ClusterTerms;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Build;
import sluice.app.home.Deadline;
import sluice.app.home.Folders;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.app.home.Sharing;
import sluice.model.config.Network;
import sluice.model.node.Member;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.Joining;

/**
 * {@code sluice join}: gets this machine a lease, starts its daemon, and returns once it can run jobs. The token is used
 * here, so the daemon never has it. A token that is refused changes nothing, and a failure leaves no new daemon.
 */
public final class Join {
    private static final Duration LINK_PATIENCE = Duration.ofSeconds(20);

    private final Home home;
    private final Build build;
    private final JoinOptions options;
    private final DaemonProcess daemon;

    public Join(Home home, Build build, JoinOptions options) {
        this.home = home;
        this.build = build;
        this.options = options;
        this.daemon = new DaemonProcess(home);
    }

    public int run() throws IOException {
        home.requireOurs("join it to another");
        try (var _ = LockFile.take(home.controlLock())) {
            Role before = Role.of(home);
            Optional<DaemonFacts> running = DaemonFacts.ask(home);
            boolean sameLine = before instanceof Role.Joined old && old.equals(options.role(old.network()));
            if (!sameLine) {
                enrol(before, running);
            } else if (running.isPresent()) {
                return announce(running.get(), true);
            }
            Build installed = build.installIn(home);
            if (options.foreground()) return DaemonProcess.RUN_IN_FOREGROUND;
            Optional<DaemonFacts> started = daemon.start(installed, List.of());
            return started.isEmpty() ? 1 : announce(started.get(), false);
        }
    }

    private void enrol(Role before, Optional<DaemonFacts> running) throws IOException {
        Role.Joined asked = options.role(Network.DEFAULTS);
        boolean sameMember = before instanceof Role.Joined old
                && old.cluster().equals(asked.cluster())
                && old.name().equals(asked.name())
                && old.submitOnly() == asked.submitOnly();
        if (!sameMember) checkFree(before, running);
        Optional<ClusterTerms> renewed = sameMember ? applyWithOldKey() : Optional.empty();
        Path draft = home.membership().resolveSibling("membership.new");
        ClusterTerms terms = renewed.orElseGet(() -> apply(draft));
        daemon.stop();
        if (renewed.isEmpty()) {
            new OldWork(home).discard();
            Folders.delete(home.membership());
            Files.move(draft, home.membership());
        }
        if (terms.shared()) Sharing.mark(home);
        options.role(terms.network()).rememberIn(home);
    }

    private void checkFree(Role before, Optional<DaemonFacts> running) throws IOException {
        if (before instanceof Role.Joined old) {
            if (running.filter(facts -> facts.link().trouble().isEmpty()).isEmpty()) return;
            throw new Refused(
                    Code.BAD_VALUE,
                    "This machine is already the " + old.summary() + ".",
                    "Run `sluice leave` first, or set SLUICE_HOME to another folder.");
        }
        if (!before.equals(Role.Head.ALONE) || running.isPresent() || new OldWork(home).stillRuns()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    home.folder() + " is in use by a cluster of its own.",
                    before.equals(Role.Head.ALONE)
                            ? "Let its jobs end and run `sluice down`, or set SLUICE_HOME to another folder."
                            : "Run `sluice join` on the other machines, or set SLUICE_HOME to another folder.");
        }
    }

    /** Its jobs then carry on. Empty if the key may have been revoked, so that a new one is worth trying. */
    private Optional<ClusterTerms> applyWithOldKey() {
        try {
            return Optional.of(apply(home.membership()));
        } catch (Refused refused) {
            if (refused.refusal().code() != Code.ACCESS_DENIED) throw refused;
            return Optional.empty();
        }
    }

    private ClusterTerms apply(Path keys) {
        Member.Role role = options.submitOnly() ? Member.Role.LOGIN : Member.Role.COMPUTE;
        return ClusterTerms.of(Joining.join(
                keys, options.controller(), options.token(), options.name(), role, Network.DEFAULTS, facts -> {
                    try {
                        ClusterTerms.of(facts).checkFor(home);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }));
    }

    /** A daemon that was running, and is only cut off, is left to keep trying. */
    private int announce(DaemonFacts first, boolean wasRunning) throws IOException {
        DaemonFacts facts = first;
        var deadline = new Deadline(LINK_PATIENCE);
        while (!facts.link().trouble().isEmpty() && !facts.link().refused() && deadline.pause())
            facts = DaemonFacts.ask(home).orElse(facts);
        if (!facts.link().trouble().isEmpty()) {
            if (!wasRunning || facts.link().refused()) daemon.stop();
            throw new Refused(Code.BAD_VALUE, facts.link().trouble(), "");
        }
        System.out.println((wasRunning ? "Sluice is already up: " : "Sluice is up: ") + facts.summary());
        return 0;
    }
}
