package sluice.app.control;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import sluice.app.daemon.Arguments;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Folders;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.app.home.Sharing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** {@code sluice leave}: tells the controller, stops the daemon, and destroys this machine's key. */
public final class Leave {
    private Leave() {}

    public static int run(Home home, List<String> words) throws IOException {
        var arguments = new Arguments("sluice leave [--force]", words);
        arguments.operands(0);
        home.requireOurs("take this machine out of it");
        if (!(Role.of(home) instanceof Role.Joined role)) {
            throw new Refused(
                    Code.BAD_VALUE, "This machine has joined no cluster.", "`sluice down` stops one of its own.");
        }
        try (var _ = LockFile.take(home.controlLock())) {
            Optional<String> obstacle = tellController(home, role);
            if (obstacle.isPresent() && !arguments.has("--force")) {
                throw new Refused(
                        Code.BAD_VALUE,
                        obstacle.get(),
                        "`sluice leave --force` leaves anyway, and kills the jobs here.");
            }
            new DaemonProcess(home).stop();
            new OldWork(home).discard();
            Role.Head.ALONE.rememberIn(home);
            Folders.delete(home.membership());
            Sharing.end(home);
            System.out.println("This machine has left the cluster at " + role.controller() + ".");
            if (obstacle.isPresent())
                System.out.println("Run `sluice revoke --forget " + role.name() + "` on the controller's machine.");
            return 0;
        }
    }

    /** Empty if the controller no longer counts this machine's key. */
    private static Optional<String> tellController(Home home, Role.Joined role) throws IOException {
        DaemonFacts daemon = DaemonFacts.ask(home).orElse(null);
        if (daemon == null)
            return Optional.of("The daemon is down, so the controller cannot be told. Run `sluice up`.");
        if (daemon.link().refused()) return Optional.empty();
        if (!daemon.link().trouble().isEmpty()) return Optional.of(daemon.link().trouble());
        Process revoke = new ProcessBuilder(
                        home.commands().resolve("sluice").toString(), "revoke", "--forget", role.name())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectErrorStream(true)
                .start();
        String said = Text.decode(revoke.getInputStream().readAllBytes());
        // The controller may hang up on a revoked machine before its reply has left.
        boolean out = revoke.onExit().join().exitValue() == 0
                || DaemonFacts.ask(home).filter(now -> now.link().refused()).isPresent();
        return out
                ? Optional.empty()
                : Optional.of(said.replace("sluice: error: ", "").strip().replace('\n', ' '));
    }
}
