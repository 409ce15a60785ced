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
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.wire.Tokens;

/** {@code sluice token}: prints the line that joins a machine, and nothing else. */
public final class Invite {
    private static final String SYNOPSIS = "sluice token [--ttl TIME] [--administrator | --compute-only]";
    private static final Duration LONGEST = Duration.ofDays(366);

    private Invite() {}

    public static int run(Home home, List<String> words) throws IOException {
        var arguments = new Arguments(SYNOPSIS, words);
        arguments.operands(0);
        arguments.exclude("--administrator", "--compute-only");
        Duration lifetime = arguments.value("--ttl").map(Invite::lifetime).orElse(Tokens.DEFAULT_LIFETIME);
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

    /** A number with s, m, h or d. Alone it is minutes, as in Slurm's times. */
    private static Duration lifetime(String text) {
        int unit = "smhd".indexOf(text.charAt(text.length() - 1));
        long count = Digits.value(unit < 0 ? text : text.substring(0, text.length() - 1));
        Duration each = List.of(Duration.ofSeconds(1), Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1))
                .get(unit < 0 ? 1 : unit);
        if (count > 0 && count <= LONGEST.dividedBy(each)) return each.multipliedBy(count);
        throw new Refused(
                Code.BAD_VALUE,
                "--ttl " + Excerpt.of(text) + " is not a time of up to " + LONGEST.toDays() + " days.",
                "Write it as 30s, 15m, 12h or 7d.");
    }
}
