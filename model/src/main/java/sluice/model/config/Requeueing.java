package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;

/**
 * When a batch job runs again without being asked to.
 *
 * @param exitCodes of a script that is to run again
 * @param heldExitCodes of one that is to be requeued and held
 * @param maxRestarts after which a job whose launch keeps failing is held
 */
@RecordBuilder
public record Requeueing(Set<Integer> exitCodes, Set<Integer> heldExitCodes, int maxRestarts)
        implements RequeueingBuilder.With {
    public static final Requeueing DEFAULTS = new Requeueing(Set.of(), Set.of(), 5);

    public Requeueing {
        exitCodes = Set.copyOf(exitCodes);
        heldExitCodes = Set.copyOf(heldExitCodes);
    }

    /** How the job of a script that exited so is to wait for its next attempt; null if it is to have none. */
    public @Nullable Hold afterExit(ExitStatus exit) {
        if (exit.signal() != 0) return null;
        if (heldExitCodes.contains(exit.code())) return Hold.REQUEUE;
        return exitCodes.contains(exit.code()) ? Hold.NONE : null;
    }

    public Hold afterFailedLaunch(int restarts) {
        return restarts < maxRestarts ? Hold.NONE : Hold.REQUEUE;
    }
}
