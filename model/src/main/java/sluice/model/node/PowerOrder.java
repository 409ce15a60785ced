package sluice.model.node;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One run of a power saving program.
 *
 * @param since when these nodes entered the stage that calls for it
 */
public record PowerOrder(Kind kind, List<String> nodes, Instant since, Duration limit) {
    public enum Kind {
        SUSPEND,
        RESUME,
        RESUME_FAIL
    }

    /** Whether a node in this state still waits for this very run. */
    public boolean isAwaitedBy(PowerState node) {
        PowerState.Stage stage = kind == Kind.SUSPEND ? PowerState.Stage.POWERING_DOWN : PowerState.Stage.POWERING_UP;
        return kind != Kind.RESUME_FAIL
                && node.stage() == stage
                && node.program() == PowerState.Progress.DUE
                && node.since().equals(since);
    }
}
