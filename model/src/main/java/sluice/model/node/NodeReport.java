package sluice.model.node;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.job.ExitStatus;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

/** What a node tells the controller. Reports may be repeated. */
public sealed interface NodeReport {
    String node();

    /**
     * A node's first report, after it or the controller has started, or they have lost touch. A step that it should have and does not list is
     * launched again if the boot is the same, and is lost if not.
     *
     * @param live the steps whose supervisors are alive
     * @param ended the steps that have ended or were lost, and are not yet forgotten
     * @param hardware what a member has detected; null from a node that the controller's machine runs
     * @param trouble why it can launch nothing for now; it sends another inventory when that changes
     */
    record Inventory(
            String node,
            String bootId,
            List<StepKey> live,
            List<StepEnded> ended,
            @Nullable NodeConfig hardware,
            @Nullable String trouble)
            implements NodeReport {
        public Inventory(String node, String bootId, List<StepKey> live, List<StepEnded> ended) {
            this(node, bootId, live, ended, null);
        }

        public Inventory(
                String node, String bootId, List<StepKey> live, List<StepEnded> ended, @Nullable NodeConfig hardware) {
            this(node, bootId, live, ended, hardware, null);
        }

        public Inventory withHardware(NodeConfig detected) {
            return new Inventory(node, bootId, live, ended, detected, trouble);
        }

        public Inventory withTrouble(@Nullable String why) {
            return new Inventory(node, bootId, live, ended, hardware, why);
        }
    }

    /** The node should take no more jobs: it is drained with this reason, unless it is out of service already. */
    record Unhealthy(String node, String reason) implements NodeReport {}

    /**
     * The step has no process left on this node.
     *
     * @param exit the worst of its tasks there
     * @param failure why it could not start, such as an output file's path and the system's error
     * @param remark what else its owner should know, such as that its working directory was missing
     * @param leftProcesses some outlived SIGKILL for UnkillableStepTimeout
     */
    record StepEnded(
            String node,
            StepKey key,
            Instant at,
            ExitStatus exit,
            Usage usage,
            @Nullable StopCause stoppedFor,
            @Nullable String failure,
            @Nullable String remark,
            boolean leftProcesses)
            implements NodeReport {

        public StepEnded(
                String node,
                StepKey key,
                Instant at,
                ExitStatus exit,
                Usage usage,
                @Nullable StopCause stoppedFor,
                @Nullable String failure) {
            this(node, key, at, exit, usage, stoppedFor, failure, null, false);
        }

        /** What went wrong, in our words, if the exit status does not tell. */
        public @Nullable String cause() {
            return failure != null ? failure : remark;
        }

        /** The report on a step that left no exit record. */
        public static StepEnded without(String node, StepKey key, Instant at, StopCause cause) {
            return new StepEnded(node, key, at, ExitStatus.SUCCESS, Usage.NONE, cause, null);
        }

        public StepEnded dated(Instant when) {
            return new StepEnded(node, key, when, exit, usage, stoppedFor, failure, remark, leftProcesses);
        }
    }
}
