package sluice.cli.salloc;

import static sluice.cli.command.Option.NO_LETTER;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.cli.allocation.InteractiveAllocation;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.request.Components;
import sluice.cli.request.JobOptions;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.cli.request.Values;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.job.Work;
import sluice.model.signal.Signals;

/** Gets an allocation, runs a command or a shell with its variables, and gives it back when that ends. */
public final class Salloc implements UserCommand {
    private static final Duration BELL_AFTER = Duration.ofSeconds(10);
    private static final String BELL_KEY = "salloc.bell";

    private static final String USAGE = """
            salloc [OPTIONS] [: OPTIONS]... [COMMAND [ARGUMENTS]]
            Waits for resources, then runs COMMAND, or your shell, on this machine. Each srun within it starts a step on
            those resources, which are given back when it ends.""";

    private final OptionTable<Settings> table = new OptionTable<>(
            "salloc",
            USAGE,
            Submitter.USAGE_STATUS,
            JobOptions.with(
                    Submitter.SALLOC,
                    settings -> settings.request,
                    List.of(
                            Option.flag(
                                    NO_LETTER,
                                    "no-shell",
                                    "run nothing, and leave the allocation behind",
                                    settings -> settings.noShell = true),
                            Option.optionalValue(
                                            'K',
                                            "kill-command",
                                            "SIGNAL",
                                            "signal the command if the allocation is revoked",
                                            Salloc::setKillSignal)
                                    .variable("SALLOC_KILL_CMD"),
                            Option.<Settings>flag(
                                            NO_LETTER,
                                            "bell",
                                            "ring the terminal's bell at the grant",
                                            settings -> settings.bellAfter = Duration.ZERO)
                                    .variable("SALLOC_BELL"),
                            Option.<Settings>flag(
                                            NO_LETTER,
                                            "no-bell",
                                            "do not ring it even after a long wait",
                                            settings -> settings.bellAfter = null)
                                    .variable("SALLOC_NO_BELL"))));

    private static final class Settings {
        final JobRequest request;
        final boolean interactive;
        boolean noShell;
        int killSignal;

        @Nullable
        Duration bellAfter = BELL_AFTER;

        Settings(Context context) {
            request = new JobRequest(context, Submitter.SALLOC);
            interactive = context.invocation().inputIsTerminal();
        }
    }

    @Override
    public OptionTable<?> options() {
        return table;
    }

    @Override
    public int run(Context context) {
        Invocation invocation = context.invocation();
        Components.Line<Settings> line = Components.scan(table, invocation.arguments());
        List<Settings> components = Components.read(
                List.of(),
                _ -> table.fromVariables(invocation.environment()),
                line.options(),
                () -> new Settings(context),
                settings -> settings.request);
        List<JobRequest> requests =
                components.stream().map(settings -> settings.request).toList();
        JobRequest first = requests.getFirst();
        boolean noShell = components.stream().anyMatch(settings -> settings.noShell);
        int killSignal = components.stream()
                .mapToInt(settings -> settings.killSignal)
                .max()
                .orElse(0);
        if (first.has("chdir") && !InteractiveAllocation.wasSubmitted(context))
            checkDirectory(context, first.directory());

        try (var allocation = InteractiveAllocation.obtain(
                context, requests, noShell ? "no-shell" : "interactive", new Work.Interactive(!noShell))) {
            ring(context, components.getFirst().bellAfter, allocation);
            if (noShell) return 0;
            List<String> command = line.operands().isEmpty()
                    ? List.of(invocation.variable("SHELL").orElse("/bin/sh"))
                    : line.operands();
            return new Session(context, first, allocation, killSignal).run(command);
        }
    }

    /** A shell on a terminal ignores SIGTERM. */
    private static void setKillSignal(Settings settings, String text) {
        int usual = settings.interactive ? Signals.HUP : Signals.TERM;
        settings.killSignal = text.isEmpty() ? usual : Values.parse("kill-command", text, Signals::parse);
    }

    private static void checkDirectory(Context context, String directory) {
        try {
            if (!context.terminal().stat(directory).directory())
                throw Exit.error(1, "chdir(" + directory + "): Not a directory");
        } catch (CallerFileException failure) {
            throw Exit.error(1, "chdir(" + directory + "): " + failure.getMessage());
        }
    }

    private static void ring(Context context, @Nullable Duration after, InteractiveAllocation allocation) {
        Terminal terminal = context.terminal();
        if (after == null
                || !context.invocation().outputIsTerminal()
                || terminal.recall(BELL_KEY).isPresent()) return;
        Duration waited = Duration.between(
                allocation.jobs().getFirst().submitted(), context.clock().instant());
        terminal.atomically(() -> {
            if (waited.compareTo(after) >= 0) terminal.out("\007");
            terminal.remember(BELL_KEY, "considered");
        });
    }
}
