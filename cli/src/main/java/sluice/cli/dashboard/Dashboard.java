package sluice.cli.dashboard;

import static sluice.cli.command.Option.NO_LETTER;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.terminal.CallerFileException;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.model.time.Lifetimes;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** {@code sluice dashboard}: the socket says who the caller is, and this gives them a way to show that over HTTP. */
public final class Dashboard implements UserCommand {
    private static final Duration USUAL_LIFETIME = Duration.ofHours(12);
    private static final int MAX_PEM_BYTES = 64 << 10;

    private static final class Settings {
        final Set<String> actions = new LinkedHashSet<>();
        Duration lifetime = USUAL_LIFETIME;

        @Nullable
        String address;

        @Nullable
        String certificateFile;

        @Nullable
        String keyFile;

        boolean wishes() {
            return address != null || certificateFile != null || keyFile != null;
        }
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sluice dashboard",
            """
            sluice dashboard [OPTIONS]
            Turns on the web server, with the dashboard and the REST API, and prints a link that logs you in.
            The server stays on, at the same address, through restarts.""",
            1,
            List.of(
                    action("env", "print the exports SLUICE_URL and SLUICE_TOKEN in place of the link"),
                    action("json", "print the address, a token and the certificate as JSON"),
                    Option.value(
                            NO_LETTER,
                            "ttl",
                            "TIME",
                            "how long the login or token lasts: 30s, 15m, 12h (the default), 7d",
                            (settings, text) -> settings.lifetime = Lifetimes.parse("--ttl", text)),
                    Option.value(
                            NO_LETTER,
                            "listen",
                            "HOST:PORT",
                            "listen there; with TLS, unless it is loopback",
                            (settings, text) -> settings.address = text),
                    Option.value(
                            NO_LETTER,
                            "certificate",
                            "FILE",
                            "the site's certificates, as PEM, in place of one that Sluice makes",
                            (settings, text) -> settings.certificateFile = text),
                    Option.value(
                            NO_LETTER,
                            "key",
                            "FILE",
                            "their private key, unless it is in the same file",
                            (settings, text) -> settings.keyFile = text),
                    action("revoke", "end all of your tokens and logins"),
                    action("revoke-all", "end those of every user"),
                    action("off", "turn the server off")));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        if (OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE)
                        .size()
                != 1) throw Exit.error(1, "`sluice dashboard` takes only options; --help lists them.");
        if (settings.actions.size() > 1)
            throw Exit.error(1, "Give only one of --" + String.join(" and --", settings.actions) + ".");
        try {
            context.terminal()
                    .out(act(
                            context,
                            settings,
                            settings.actions.stream().findFirst().orElse("link")));
            return 0;
        } catch (Refused refused) {
            throw Exit.error(1, refused.refusal().explanation());
        }
    }

    private static String act(Context context, Settings settings, String action) {
        WebControl web = context.web();
        Caller caller = context.cluster().caller();
        if (List.of("link", "env", "json").contains(action)) return admit(context, settings, action);
        if (settings.wishes()) throw Exit.error(1, "--" + action + " takes no address or certificate.");
        return switch (action) {
            case "off" -> {
                web.turnOff(caller);
                yield "The web server is off.\n";
            }
            case "revoke" -> {
                web.revoke(caller.user());
                yield "Your tokens and logins have ended.\n";
            }
            default -> {
                web.revokeAll(caller);
                yield "Every token and login has ended.\n";
            }
        };
    }

    private static String admit(Context context, Settings settings, String form) {
        WebControl web = context.web();
        Caller caller = context.cluster().caller();
        User user = caller.user();
        WebControl.Address address = web.turnOn(caller, settings.wishes() ? wish(context, settings) : null);
        return switch (form) {
            case "env" -> Admission.exports(address, web.token(user, settings.lifetime));
            case "json" -> Admission.json(address, web.token(user, settings.lifetime));
            default -> {
                if (context.invocation().errorIsTerminal())
                    context.terminal().err(Admission.advice(address, context.invocation()));
                yield web.loginLink(user, settings.lifetime) + "\n";
            }
        };
    }

    private static WebControl.Wish wish(Context context, Settings settings) {
        if (settings.certificateFile == null) {
            if (settings.keyFile != null) throw Exit.error(1, "--key needs --certificate.");
            return new WebControl.Wish(settings.address, null);
        }
        String key = settings.keyFile == null ? "" : read(context, settings.keyFile);
        return new WebControl.Wish(settings.address, key + "\n" + read(context, settings.certificateFile));
    }

    private static String read(Context context, String file) {
        try {
            return Text.decode(context.terminal().readFile(file, 0, MAX_PEM_BYTES));
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Cannot read " + file + ": " + failure.getMessage() + ".");
        }
    }

    private static Option<Settings> action(String name, String description) {
        return Option.flag(NO_LETTER, name, description, settings -> settings.actions.add(name));
    }
}
