package sluice.model.node;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.Job;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;

/**
 * What the controller tells a node about one step. Orders leave only after their commit, arrive in order, and may be
 * repeated: all but {@link Signal} and {@link Note} are idempotent.
 */
public sealed interface NodeOrder {
    String node();

    StepKey key();

    /** False for a launch that a reboot has overtaken: the controller is about to take its step for lost. */
    default boolean holdsIn(String boot) {
        return !(this instanceof Launch launch)
                || launch.bootId() == null
                || launch.bootId().equals(boot);
    }

    /**
     * Start the step's tasks on this node, unless the step is already claimed there. If it has ended, report that again.
     *
     * @param components every job of the heterogeneous job that {@code job} is part of; else empty
     * @param deadline when the step is to be stopped for its time limit, even with no daemon there
     * @param bootId the boot of the node that the controller knew of
     */
    record Launch(
            String node,
            Job job,
            Step step,
            List<Job> components,
            @Nullable Instant deadline,
            String clusterName,
            Duration killWait,
            Duration samplingInterval,
            List<String> switchesAbove,
            @Nullable String bootId)
            implements NodeOrder {
        /** For a node that no switch has, in whichever boot. */
        public Launch(
                String node,
                Job job,
                Step step,
                List<Job> components,
                @Nullable Instant deadline,
                String clusterName,
                Duration killWait,
                Duration samplingInterval) {
            this(node, job, step, components, deadline, clusterName, killWait, samplingInterval, List.of(), null);
        }

        @Override
        public StepKey key() {
            return step.key();
        }
    }

    /**
     * End the step and report it. If it was never claimed, claim it so that it never runs, and report it as stopped. A
     * later order to kill it at once overtakes a gentler one.
     */
    record Stop(String node, StepKey key, StopCause cause) implements NodeOrder {}

    /** Signal the tasks, and with {@code descendants} all that they have started. */
    record Signal(String node, StepKey key, int signal, boolean descendants) implements NodeOrder {}

    /** Whether the step is to be suspended, and its deadline from now on. */
    record Pace(
            String node,
            StepKey key,
            boolean suspended,
            @Nullable Instant deadline) implements NodeOrder {}

    /** Write a line to the step's standard error. */
    record Note(String node, StepKey key, String text) implements NodeOrder {}

    /** The step's end is committed, so the node may drop its claim and its exit record. */
    record Forget(String node, StepKey key) implements NodeOrder {}
}
