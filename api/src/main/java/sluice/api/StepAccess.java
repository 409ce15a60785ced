package sluice.api;

import sluice.api.mpi.MpiChannel;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;

/** Reaches running steps without passing through the controller's writer. */
public interface StepAccess {
    /**
     * Connects to a step on one of its nodes. A launch that was delivered before is waited for. If the step is over
     * there, the channel gives {@link StepOutput.End} at once.
     *
     * @param fromOffset the offset of the last output that is safe with the caller, or 0; it is acknowledged by this
     */
    StepChannel attach(StepKey step, String node, Role role, long fromOffset);

    /** Connects the step's coordinator to one of its nodes, in place of any earlier one. It waits as {@link #attach} does. */
    MpiChannel coordinate(StepKey step, String node);

    /** What the step has used on this node so far; {@link Reading#NONE} if it is not running there. */
    Reading sample(StepKey step, String node);

    enum Role {
        /** Its srun. Output is kept until this acknowledges it, and tasks block when too much is. */
        OWNER,
        /** sattach: gets recent output and then all that follows, may send input, and holds nothing up. */
        GUEST
    }
}
