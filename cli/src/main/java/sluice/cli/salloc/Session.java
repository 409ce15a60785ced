package sluice.cli.salloc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import sluice.cli.allocation.InteractiveAllocation;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.request.JobRequest;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Terminal;
import sluice.model.environment.JobVariables;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.signal.Signals;

/**
 * The time during which salloc's command runs. The command is the caller's child, so it carries on through a restart
 * of the daemon, after which this runs again and finds it there.
 */
final class Session {
    private static final String REVOKED_KEY = "salloc.revoked";
    private static final String STARTED_KEY = "salloc.started";

    /** Slurm counts a command that one of these ended as a success, since they are how a user leaves a shell. */
    private static final Set<Integer> PARTING_SIGNALS = Set.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.KILL);

    private final Context context;
    private final Terminal terminal;
    private final JobRequest request;
    private final InteractiveAllocation allocation;
    private final int killSignal;

    /** {@code killSignal} is what the command gets if the allocation is revoked; 0 for nothing. */
    Session(Context context, JobRequest request, InteractiveAllocation allocation, int killSignal) {
        this.context = context;
        this.terminal = context.terminal();
        this.request = request;
        this.allocation = allocation;
        this.killSignal = killSignal;
    }

    int run(List<String> command) {
        if (terminal.recall(STARTED_KEY).isEmpty()) {
            if (noticeRevocation()) return 1;
            terminal.remember(STARTED_KEY, "yes");
        }
        try {
            terminal.spawn(command, environment(), request.directory());
        } catch (CallerFileException failure) {
            String problem = failure.errno() == CallerFileException.NO_SUCH_FILE ? "find" : "exec";
            context.error("_fork_command: Unable to " + problem + " command \"" + command.getFirst() + "\"");
            context.explain(failure.getMessage() + ".");
            finish(new ExitStatus(1, 0));
            return 1;
        }
        return supervise();
    }

    private int supervise() {
        Mailbox events = allocation.mailbox();
        try (var _ = context.cluster().watch(allocation.id(), events::wake)) {
            while (true) {
                if (!isRevoked() && noticeRevocation() && killSignal != 0) terminal.signalChild(killSignal);
                OptionalInt status = events.next().map(this::handle).orElse(OptionalInt.empty());
                if (status.isPresent()) return status.getAsInt();
            }
        }
    }

    /** Gives salloc's exit status if the event ends it. Other signals are meant for the command, which gets them too. */
    private OptionalInt handle(CallerEvent event) {
        if (event instanceof CallerEvent.ChildEnded(int _, int exitCode, int signal)) {
            finish(new ExitStatus(exitCode, signal));
            return OptionalInt.of(signal == 0 ? exitCode : PARTING_SIGNALS.contains(signal) ? 0 : 1);
        }
        if (event instanceof CallerEvent.Signal(int number) && (number == Signals.TERM || number == Signals.HUP)) {
            terminal.signalChild(number);
            if (number == Signals.TERM) return OptionalInt.empty();
            finish(new ExitStatus(0, number));
            return OptionalInt.of(1);
        }
        return OptionalInt.empty();
    }

    private void finish(ExitStatus exit) {
        if (isRevoked()) return;
        allocation.relinquish(exit);
        request.inform("Relinquishing job allocation " + allocation.id());
    }

    private boolean isRevoked() {
        return terminal.recall(REVOKED_KEY).isPresent();
    }

    /** Tells the user if somebody else has ended the job. */
    private boolean noticeRevocation() {
        Optional<JobState> state = allocation.ending().map(Ending::state);
        // These two come only from giving the job back, which an earlier run did just before a restart.
        if (state.isEmpty() || state.get() == JobState.COMPLETED || state.get() == JobState.FAILED) return false;
        terminal.atomically(() -> {
            request.inform(
                    state.get() == JobState.TIMEOUT
                            ? "Job " + allocation.id()
                                    + " has exceeded its time limit and its allocation has been revoked."
                            : "Job allocation " + allocation.id() + " has been revoked.");
            terminal.remember(REVOKED_KEY, "yes");
        });
        terminal.flush();
        return true;
    }

    private Map<String, String> environment() {
        List<Job> jobs = allocation.jobs();
        Map<String, String> variables = request.inheritedVariables();
        variables.putAll(request.variablesForSteps());
        variables.putAll(JobVariables.of(
                jobs.getFirst(),
                jobs.size() > 1 ? jobs : List.of(),
                context.cluster().config().name()));
        return variables;
    }
}
