package sluice.model.command;

import sluice.model.job.ExitStatus;
import sluice.model.signal.Signals;

/** What {@link Command.Control} does to its targets. A target with a step limits the first three to that step. */
public sealed interface Action {
    /** What scancel's --signal, which is 0 if not given, means together with its --batch and --full. */
    static Action ofScancel(int signal, boolean batch, boolean full, boolean forSteps) {
        if (signal == 0 || signal == Signals.KILL) return new Cancel(forSteps || (batch && !full));
        if (forSteps || !(full || batch)) return new Signal(signal, Signal.Scope.STEPS);
        return new Signal(signal, full ? Signal.Scope.EVERYTHING : Signal.Scope.BATCH_SHELL);
    }

    /** SIGTERM, then SIGKILL after KillWait; with {@code atOnce}, SIGKILL now. */
    record Cancel(boolean atOnce) implements Action {}

    record Signal(int signal, Scope scope) implements Action {
        public enum Scope {
            /** The tasks of every step but the batch script. */
            STEPS,
            /** The batch script's shell alone. */
            BATCH_SHELL,
            /** Every step, the batch script and its children too. */
            EVERYTHING
        }
    }

    /** The srun or salloc that attended it is dead. */
    record Abandon() implements Action {}

    /** srun or salloc gives its allocation back, or withdraws its request; {@code exit} decides the job's state. */
    record Relinquish(ExitStatus exit) implements Action {}

    /** An administrator's hold binds the owner too, unless it is {@code asUser}. */
    record PutOnHold(boolean asUser) implements Action {}

    record Release() implements Action {}

    /** Works on a batch job that has ended, too. */
    record Requeue(boolean held) implements Action {}

    record Suspend() implements Action {}

    record Resume() implements Action {}

    /** Put it ahead of its owner's other waiting jobs. */
    record Top() implements Action {}

    /** Write a message to the job's standard error. */
    record Notify(String message) implements Action {}

    record Update(JobUpdate update) implements Action {}
}
