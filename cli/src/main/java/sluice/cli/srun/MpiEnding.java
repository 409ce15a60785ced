package sluice.cli.srun;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import sluice.cli.mpi.Verdict;
import sluice.cli.relay.OwnedSteps;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Action;
import sluice.model.job.ExitStatus;
import sluice.model.text.Text;

/**
 * Ends a step for its coordinator's verdict, on srun's own thread. The caller remembers the exit status together with the
 * message, so a restart neither loses the one nor repeats the other.
 */
final class MpiEnding {
    /** For ranks that fail together to say why, and for the cause of a rank's death to become known. */
    static final Duration GRACE = Duration.ofMillis(500);

    private static final String KEY = "srun.mpi.exit";

    private final Terminal terminal;
    private final OwnedSteps steps;
    private final Voice voice;
    private @Nullable ExitStatus exit;

    MpiEnding(Terminal terminal, OwnedSteps steps, Voice voice) {
        this.terminal = terminal;
        this.steps = steps;
        this.voice = voice;
        terminal.recall(KEY).map(text -> Text.split(text, '/')).ifPresent(parts -> {
            exit = new ExitStatus(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1)));
            steps.control(new Action.Cancel(true));
        });
    }

    /** What srun is to exit with in place of the tasks' own ends; null unless the step was ended here. */
    @Nullable
    ExitStatus exit() {
        return exit;
    }

    /** Only the first counts. */
    void carryOut(Verdict verdict) {
        if (exit != null) return;
        ExitStatus status = verdict.exit();
        exit = status;
        voice.errors(verdict.lines(), () -> terminal.remember(KEY, status.code() + "/" + status.signal()));
        steps.control(new Action.Cancel(true));
    }
}
