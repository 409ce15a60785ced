package sluice.node.spool;

import org.jspecify.annotations.Nullable;
import sluice.model.blob.BlobId;
import sluice.model.node.NodeReport;

/** What the spool says of a step. */
public sealed interface Claim {
    /** None of its code has run. */
    record Absent() implements Claim {}

    /** Its supervisor lives. */
    record Held(Terms terms) implements Claim {}

    record Ended(NodeReport.StepEnded report) implements Claim {}

    /** It may have run, but has neither a supervisor nor an exit record. */
    record Lost() implements Claim {}

    /**
     * What an agent that adopts a step needs to know of its launch.
     *
     * @param announces this is the one node of the step that says why it was stopped
     */
    record Terms(@Nullable BlobId script, boolean announces) {
        public static final Terms NONE = new Terms(null, false);
    }
}
