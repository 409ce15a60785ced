package sluice.model.node;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;

/**
 * Where power saving has a node.
 *
 * @param since when the stage began
 * @param program how the stage's SuspendProgram or ResumeProgram has fared; one that is due is run again after a restart
 * @param request what an administrator has asked for, until it is under way
 */
@RecordBuilder
public record PowerState(PowerState.Stage stage, Instant since, PowerState.Progress program, PowerState.Request request)
        implements PowerStateBuilder.With {
    public static final PowerState ON = new PowerState(Stage.ON, Instant.EPOCH, Progress.SUCCEEDED, Request.NONE);
    public static final PowerState OFF = ON.withStage(Stage.OFF);

    public enum Stage {
        ON,
        POWERING_DOWN,
        OFF,
        POWERING_UP
    }

    public enum Progress {
        DUE,
        SUCCEEDED,
        FAILED
    }

    public enum Request {
        NONE,
        UP,
        /** Once it is idle; until then it takes jobs. */
        DOWN,
        /** Once its jobs have ended; it takes no more. */
        DOWN_ASAP
    }

    public boolean isAskedDown() {
        return request == Request.DOWN || request == Request.DOWN_ASAP;
    }
}
