package sluice.core.lifecycle;

import sluice.core.state.Turn;
import sluice.model.command.Action;
import sluice.model.job.Job;
import sluice.model.node.NodeOrder;
import sluice.model.signal.WarningSignal;
import sluice.model.step.Step;

/** Sends signals to steps. A signal is not durable: one that a crash catches on its way is lost. */
public final class Signalling {
    private Signalling() {}

    public static void signal(Turn turn, Job job, int signal, Action.Signal.Scope scope) {
        for (Step step : turn.cluster().stepsOf(job.id())) {
            boolean batch = step.key().step().isBatch();
            boolean meant = switch (scope) {
                case STEPS -> !batch;
                case BATCH_SHELL -> batch;
                case EVERYTHING -> true;
            };
            if (meant && !step.key().step().isHidden())
                signal(turn, step, signal, scope != Action.Signal.Scope.BATCH_SHELL);
        }
    }

    /** Sends the signal that the job asked for with --signal. */
    public static void warn(Turn turn, Job job, WarningSignal warning) {
        signal(
                turn,
                job,
                warning.signal(),
                warning.batchOnly() ? Action.Signal.Scope.BATCH_SHELL : Action.Signal.Scope.STEPS);
    }

    public static void signal(Turn turn, Step step, int signal, boolean descendants) {
        step.unfinished().forEach(node -> turn.order(new NodeOrder.Signal(node, step.key(), signal, descendants)));
    }
}
