package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a job or a step ended, or is about to.
 *
 * @param cancelledBy the uid of whoever cancelled it
 * @param cause what went wrong, in our words, when the exit status does not tell
 */
@RecordBuilder
public record Ending(
        JobState state,
        Instant at,
        ExitStatus exit,
        Reason reason,
        @Nullable Integer cancelledBy,
        @Nullable String cause,
        @Nullable String failedNode)
        implements EndingBuilder.With {

    public static Ending of(JobState state, Instant at) {
        return new Ending(state, at, ExitStatus.SUCCESS, Reason.NONE, null, null, null);
    }

    /** The ending that an exit status alone decides. */
    public static Ending exited(ExitStatus exit, Instant at) {
        if (exit.succeeded()) return of(JobState.COMPLETED, at);
        if (exit.equals(ExitStatus.OUT_OF_MEMORY))
            return of(JobState.OUT_OF_MEMORY, at).withExit(exit).withReason(Reason.OUT_OF_MEMORY);
        Reason reason = exit.signal() == 0 ? Reason.NON_ZERO_EXIT_CODE : Reason.RAISED_SIGNAL;
        return of(JobState.FAILED, at).withExit(exit).withReason(reason);
    }
}
