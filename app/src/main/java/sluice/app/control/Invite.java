package sluice.app.control;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import sluice.app.daemon.Arguments;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.time.Lifetimes;
import sluice.wire.Tokens;

/** {@code sluice token}: prints the line that joins a machine, and nothing else. */
public final class Invite {
    private static final String SYNOPSIS = "sluice token [--ttl TIME] [--administrator | --compute-only]";

    private Invite() {}

    public static int run(Home home, List<String> words) throws IOException {
        var arguments = new Arguments(SYNOPSIS, words);
        arguments.operands(0);
        arguments.exclude("--administrator", "--compute-only");
        Duration lifetime = arguments
                .value("--ttl")
                .map(text -> Lifetimes.parse("--ttl", text))
                .orElse(Tokens.DEFAULT_LIFETIME);
        home.requireOurs("make tokens");
        String address = address(home);
        String token = Tokens.mint(
                home.authority(), lifetime, arguments.has("--administrator"), arguments.has("--compute-only"));
        System.out.println(
                "sluice join " + (address.startsWith("[") ? "'" + address + "'" : address) + " --token " + token);
        return 0;
    }

    private static String address(Home home) throws IOException {
        if (Role.of(home) instanceof Role.Joined joined) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Only the controller makes tokens, and this is the " + joined.summary() + ".",
                    "Run `sluice token` there.");
        }
        DaemonFacts daemon = DaemonFacts.ask(home)
                .orElseThrow(() -> new Refused(
                        Code.BAD_VALUE, "Sluice is not running.", "Start it with `sluice up --listen HOST:PORT`."));
        if (!daemon.link().listening().isEmpty()) return daemon.link().listening();
        throw new Refused(
                Code.BAD_VALUE,
                "This cluster does not listen for other machines.",
                "Run `sluice down` and then `sluice up --listen HOST:PORT`; running jobs carry on.");
    }
}
