package sluice.core.preemption;

import java.time.Duration;
import java.util.Objects;
import sluice.core.lifecycle.Signalling;
import sluice.core.lifecycle.Stopping;
import sluice.core.state.Turn;
import sluice.model.command.Action;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.signal.WarningSignal;
import sluice.model.step.StopCause;

/** Ends or requeues a preempted job, at once or when its grace time is over. */
public final class Eviction {
    private static final int SIGTERM = 15;

    private Eviction() {}

    static void begin(Turn turn, Job victim, Job by, Mode mode, Duration grace) {
        boolean again =
                mode == Mode.REQUEUE && victim.batch() != null && victim.spec().mayRequeue();
        var notice = new Run.Preempted(by.displayId(), turn.now(), turn.now().plus(grace), again);
        Job told = turn.save(victim.withRun(Objects.requireNonNull(victim.run()).withPreempted(notice)));
        WarningSignal warning = told.spec().timing().warning();
        boolean ownSignal = warning != null && turn.config().preemption().sendsUserSignal();
        if (warning != null && ownSignal) Signalling.warn(turn, told, warning);
        if (grace.isZero() || !(told.phase() instanceof Phase.Running)) finish(turn, told, ExitStatus.SUCCESS);
        else if (!ownSignal) Signalling.signal(turn, told, SIGTERM, Action.Signal.Scope.STEPS);
    }

    /** For a job that has been given notice. However it ends from then on, it ends as preempted. */
    public static void finish(Turn turn, Job victim, ExitStatus exit) {
        Run.Preempted notice =
                Objects.requireNonNull(Objects.requireNonNull(victim.run()).preempted());
        Ending ending = Ending.of(JobState.PREEMPTED, turn.now())
                .withExit(exit)
                .withCause("It gave way to job " + notice.by() + ".");
        Stopping.stop(turn, victim, ending, StopCause.PREEMPTED, notice.requeue() ? Hold.NONE : null);
    }
}
