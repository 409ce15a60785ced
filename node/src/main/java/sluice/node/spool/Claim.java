package sluice.node.spool;

import java.util.List;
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
    record Terms(@Nullable BlobId script, boolean announces, Cpus cpus) {
        public static final Terms NONE = new Terms(null, false);

        public Terms(@Nullable BlobId script, boolean announces) {
            this(script, announces, Cpus.NONE);
        }

        public Terms with(Cpus given) {
            return new Terms(script, announces, given);
        }
    }

    /** The machine's CPUs that the step's job was given, and those that the step keeps from the job's others. */
    record Cpus(List<Integer> ofJob, List<Integer> keptByStep) {
        public static final Cpus NONE = new Cpus(List.of(), List.of());
    }
}
