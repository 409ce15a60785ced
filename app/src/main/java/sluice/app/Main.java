package sluice.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import sluice.app.backup.Backup;
import sluice.app.backup.Restore;
import sluice.app.config.ConfigCheck;
import sluice.app.control.Down;
import sluice.app.control.Invite;
import sluice.app.control.Join;
import sluice.app.control.JoinOptions;
import sluice.app.control.Leave;
import sluice.app.control.Status;
import sluice.app.control.Up;
import sluice.app.daemon.Daemon;
import sluice.app.daemon.UpOptions;
import sluice.app.doctor.Doctor;
import sluice.app.failover.AgentStation;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.model.refusal.Refused;
import sluice.store.StoreException;

/**
 * Runs the verbs of the {@code sluice} script that need Java. The script has already found the home, and made it the
 * working directory.
 */
public final class Main {
    private Main() {}

    public static void main(String[] words) {
        String verb = words[0];
        int status;
        try {
            status = run(verb, List.of(words).subList(1, words.length));
        } catch (Refused refused) {
            status = complain(refused.refusal().explanation());
        } catch (StoreException failure) {
            status = complain(String.valueOf(failure.getMessage()));
        } catch (IOException | UncheckedIOException e) {
            status = complain("Cannot use the cluster's home (" + e + "). Check its permissions and its free space.");
        }
        System.exit(status);
    }

    private static int run(String verb, List<String> arguments) throws IOException {
        if (verb.equals("config"))
            return ConfigCheck.run(
                    arguments, Path.of(System.getProperty("sluice.directory", "")), System.out, System.err);
        Home home = Home.fromLauncher();
        return switch (verb) {
            case "up" -> new Up(home, Build.running(), UpOptions.parse(arguments)).run();
            case "daemon" ->
                arguments.equals(List.of(AgentStation.ARGUMENT))
                        ? new Daemon(home.asAgent(), Build.running(), UpOptions.parse(List.of())).run()
                        : new Daemon(home, Build.running(), UpOptions.parse(arguments)).run();
            case "backup" -> Backup.run(home, arguments);
            case "restore" -> new Restore(home, arguments).run();
            case "join" -> new Join(home, Build.running(), JoinOptions.parse(arguments)).run();
            case "token" -> Invite.run(home, arguments);
            case "leave" -> Leave.run(home, arguments);
            case "down" -> Down.run(home);
            case "doctor" -> new Doctor(home).run(System.out);
            case "status" -> Status.run(home);
            default -> throw new IllegalArgumentException("the script has no verb " + verb);
        };
    }

    private static int complain(String explanation) {
        System.err.println("sluice: error: " + explanation);
        return 1;
    }
}
