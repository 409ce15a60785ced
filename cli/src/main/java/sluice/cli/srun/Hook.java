package sluice.cli.srun;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;

/** --prolog and --epilog: programs that the caller runs around the step, with the step's command as their arguments. */
enum Hook {
    PROLOG("prolog", 1),
    EPILOG("epilog", 2);

    private final String option;
    private final int childNumber;

    Hook(String option, int childNumber) {
        this.option = option;
        this.childNumber = childNumber;
    }

    /** Runs it, if it was given and has not run, and waits for it. As in Slurm, its exit status decides nothing. */
    void run(Context context, SrunSettings settings, Mailbox mailbox) {
        Terminal terminal = context.terminal();
        String program = this == PROLOG ? settings.prolog : settings.epilog;
        String doneKey = "srun." + option;
        if (program == null || terminal.recall(doneKey).isPresent()) return;
        Map<String, String> environment =
                new LinkedHashMap<>(context.invocation().environment());
        environment.put("SLURM_SCRIPT_CONTEXT", option + "_srun");
        try {
            terminal.spawn(
                    childNumber,
                    Stream.concat(Stream.of(program), settings.command.stream()).toList(),
                    environment,
                    context.invocation().directory());
            awaitEnd(terminal, mailbox);
        } catch (CallerFileException failure) {
            context.error("Cannot run the --" + option + " " + program + ": " + failure.getMessage());
        }
        terminal.remember(doneKey, "done");
    }

    private void awaitEnd(Terminal terminal, Mailbox mailbox) {
        while (true) {
            switch (mailbox.next().orElse(null)) {
                case CallerEvent.ChildEnded ended
                when ended.number() == childNumber -> {
                    return;
                }
                case CallerEvent.Signal(int signal) -> terminal.signalChild(signal);
                case null, default -> {}
            }
        }
    }
}
