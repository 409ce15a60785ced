package sluice.api;

import sluice.model.job.ExitStatus;
import sluice.model.text.Bytes;

/** What comes from a step on one node, in order. Offsets grow, and are the same when a piece is given again. */
public sealed interface StepOutput {
    /**
     * Output of one task, without any label: whole lines where it can be, unless the step is unbuffered.
     *
     * @param startsLine the task's previous output on this stream, if any, ended with a newline
     */
    record Data(long offset, int rank, boolean error, boolean startsLine, Bytes bytes) implements StepOutput {}

    /** A message of the node's own for standard error, such as why the step was stopped. It is never labelled. */
    record Notice(long offset, String line) implements StepOutput {}

    /** A task has ended, and the output that it wrote came before this. */
    record TaskEnded(long offset, int rank, ExitStatus exit) implements StepOutput {}

    /** Nothing more will come: the supervisor has finished, or is gone. The step's record says which. */
    record End() implements StepOutput {}
}
