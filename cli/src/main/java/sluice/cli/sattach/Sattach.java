package sluice.cli.sattach;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import sluice.api.StepAccess;
import sluice.api.StepOutput;
import sluice.cli.allocation.NamedJob;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.relay.InputForwarder;
import sluice.cli.relay.Lane;
import sluice.cli.relay.Relay;
import sluice.cli.relay.TaskPrinter;
import sluice.cli.request.Submitter;
import sluice.cli.request.Values;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.hostlist.HostList;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Stdio;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/**
 * Shows a running step's recent output and all that follows, and gives it input. It is a guest: the step neither waits
 * for it nor ends with it, so signals have their usual effect.
 */
public final class Sattach implements UserCommand {
    private static final String USAGE = "Usage: sattach [options] <jobid.stepid>";
    private static final String STEP_KEY = "sattach.restarts";
    private static final int EVERY_TASK = -1;

    private static final class Settings {
        int inputTask = EVERY_TASK;
        int outputTask = EVERY_TASK;
        int errorTask = EVERY_TASK;
        boolean label;
        boolean layout;
        boolean pty;
    }

    private final OptionTable<Settings> table = new OptionTable<>(
            "sattach",
            """
            sattach [OPTIONS] JOB.STEP
            Join the input and output of a running step.
            """,
            1,
            List.of(
                    filter(
                            "input-filter",
                            "give input to this task alone",
                            (settings, rank) -> settings.inputTask = rank),
                    filter(
                            "output-filter",
                            "show only this task's output",
                            (settings, rank) -> settings.outputTask = rank),
                    filter(
                            "error-filter",
                            "show only this task's errors",
                            (settings, rank) -> settings.errorTask = rank),
                    Option.flag('l', "label", "put the rank before each line", settings -> settings.label = true),
                    Option.flag(
                            NO_LETTER,
                            "layout",
                            "show where the tasks run, and do not attach",
                            settings -> settings.layout = true),
                    Option.flag(
                            NO_LETTER,
                            "pty",
                            "join the terminal of a step that has one",
                            settings -> settings.pty = true),
                    Option.harmless('Q', "quiet", Option.Argument.NONE, "it prints only errors"),
                    Option.harmless('v', "verbose", Option.Argument.NONE, "it prints only errors"),
                    Option.flag('u', "brief-usage", "show the synopsis", _ -> {
                        throw Exit.printing(USAGE + "\n");
                    })));

    @Override
    public OptionTable<?> options() {
        return table;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        Step step = find(context, table.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE));
        if (settings.layout) throw Exit.printing(layout(step));
        check(settings, step);
        Terminal terminal = context.terminal();
        terminal.remember(STEP_KEY, Integer.toString(step.key().restarts()));
        List<Lane> lanes = Lane.of(List.of(step));
        var mailbox = Mailbox.of(terminal);
        if (settings.pty) terminal.enterRawMode();
        var printer = new TaskPrinter(terminal, Lane.tasks(lanes), settings.label, settings.pty);
        Relay.Sink sink = (lane, output) -> {
            if (shows(settings, output)) printer.print(lane, output);
        };
        try (var _ = context.cluster().watch(step.key().job(), mailbox::wake);
                var relay = new Relay(context, lanes, StepAccess.Role.GUEST, sink, mailbox)) {
            var input = new InputForwarder(terminal, relay, lanesWithInput(settings, step), mailbox, false);
            input.start();
            while (true) {
                Step now = context.cluster().step(step.key()).orElseThrow();
                if (now.state() == JobState.NODE_FAIL) return 1;
                if (now.ending() != null && relay.isDrained()) return now.exit().shellStatus();
                if (mailbox.next().orElse(null) instanceof CallerEvent.Input piece) input.forward(piece);
            }
        }
    }

    private static Option<Settings> filter(String name, String description, BiConsumer<Settings, Integer> effect) {
        return Option.value(
                NO_LETTER,
                name,
                "RANK",
                description,
                (settings, text) -> effect.accept(settings, Values.number(name, text, 0)));
    }

    /** A run after a restart goes on with the same step, even if that has ended meanwhile. */
    private static Step find(Context context, List<String> operands) {
        if (operands.size() != 1)
            throw Exit.verbatim(1, "sattach: error: too many parameters", USAGE)
                    .explained("Name one step, as in 12.0.");
        JobRef named = JobRef.parse(operands.getFirst());
        StepId id = named.step();
        if (id == null)
            throw Exit.verbatim(1, "sattach: error: Failed to parse stepid from command line options", USAGE);
        if (id.value() < 0) throw Exit.error(1, "Cannot be used with extern or batch steps");
        Optional<Integer> resumed = context.terminal().recall(STEP_KEY).map(Integer::valueOf);
        return NamedJob.find(context.cluster(), named)
                .flatMap(job -> context.cluster().step(new StepKey(job.id(), resumed.orElse(job.restarts()), id)))
                .filter(step -> step.ending() == null || resumed.isPresent())
                .orElseThrow(() -> Exit.error(
                                Submitter.failureStatus(context.invocation(), "SLURM_EXIT_ERROR"),
                                "Could not get job step info: " + Code.INVALID_JOB_ID.slurmWording())
                        .explained("Step " + named + " is not running. squeue -s lists those that are."));
    }

    private static void check(Settings settings, Step step) {
        int highest = Math.max(settings.inputTask, Math.max(settings.outputTask, settings.errorTask));
        if (highest != EVERY_TASK && settings.pty) throw Exit.error(1, "don't specify both --pty and I/O filtering");
        if (highest >= step.totals().tasks()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Step " + step.key() + " has no task " + highest + ".",
                    "sattach --layout lists its tasks.");
        }
        if (settings.pty && stdio(step).pty() == null) {
            throw new Refused(
                    Code.BAD_VALUE, "Step " + step.key() + " was not started with --pty.", "Leave --pty out.");
        }
    }

    /** A node gives its input to all its tasks that take any, so a filter can choose no more finely than that. */
    private static List<Lane> lanesWithInput(Settings settings, Step step) {
        Stdio stdio = stdio(step);
        List<Lane> fed = Lane.of(List.of(step)).stream()
                .filter(lane -> InputForwarder.feeds(stdio, lane))
                .toList();
        int rank = settings.inputTask;
        if (rank == EVERY_TASK) return fed;
        List<Lane> chosen =
                fed.stream().filter(lane -> lane.ranks().contains(rank)).toList();
        if (stdio.input().equals(new Stdio.Route.Task(rank))
                || chosen.stream().allMatch(lane -> lane.ranks().size() == 1)) return chosen;
        throw new Refused(
                Code.UNSUPPORTED,
                "--input-filter is not supported for a task that shares its node's input with others.",
                "Start the step with --input=" + rank + ".");
    }

    private static boolean shows(Settings settings, StepOutput output) {
        if (!(output instanceof StepOutput.Data data)) return true;
        int wanted = data.error() ? settings.errorTask : settings.outputTask;
        return wanted == EVERY_TASK || wanted == data.rank();
    }

    private static String layout(Step step) {
        var text = new StringBuilder("Job step layout:\n\t%d tasks, %d nodes (%s)\n\n"
                .formatted(step.totals().tasks(), step.shares().size(), HostList.fold(step.nodes())));
        for (Lane lane : Lane.of(List.of(step))) {
            text.append("\tNode %d (%s), %d task(s): "
                    .formatted(lane.index(), lane.node(), lane.ranks().size()));
            lane.ranks().forEach(rank -> text.append(rank).append(' '));
            text.append('\n');
        }
        return text.toString();
    }

    private static Stdio stdio(Step step) {
        return Objects.requireNonNull(step.spec()).program().stdio();
    }
}
