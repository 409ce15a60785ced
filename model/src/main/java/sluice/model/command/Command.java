package sluice.model.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.account.AccountRecords;
import sluice.model.account.Holder;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.dependency.Dependency;
import sluice.model.fabric.FabricView;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.node.Member;
import sluice.model.node.NodeEdit;
import sluice.model.node.PowerState;
import sluice.model.reservation.Reservation;
import sluice.model.step.StepSpec;
import sluice.model.user.User;

/** A change that a caller asks for, with the type of its reply. */
public sealed interface Command<R extends Reply> {
    /** The start of a request's id that its caller has chosen. Any other begins with its time, and sorts before these. */
    String KEYED = "~";

    /**
     * Queue a job: one component, or those of a heterogeneous job.
     *
     * @param script set for a batch job, as is {@code environment}
     * @param immediate refuse it with NODES_BUSY unless it can start now
     * @param owner set by an administrator's --uid or --gid; the controller then makes the request in that user's name
     */
    record Submit(
            List<Component> components,
            @Nullable Blob script,
            @Nullable Blob environment,
            boolean immediate,
            @Nullable User owner)
            implements Command<Reply.Submitted> {
        public static final int MAX_COMPONENTS = 128;

        public Submit(
                List<Component> components, @Nullable Blob script, @Nullable Blob environment, boolean immediate) {
            this(components, script, environment, immediate, null);
        }
    }

    /** Queue all of these jobs or none. {@code contents} are their scripts and environments, which many may share. */
    record SubmitGraph(List<GraphJob> jobs, List<Blob> contents) implements Command<Reply.GraphSubmitted> {}

    /** --test-only: refuses what {@link Submit} would, and changes nothing. */
    record Foresee(Component component) implements Command<Reply.Forecast> {}

    /** Acts on each target that it can, and lists the others in its reply. */
    record Control(List<JobRef> targets, Action action) implements Command<Reply.Failures> {}

    /**
     * Start one step, or all of a heterogeneous srun's at once. If other steps hold what they need, it is refused with
     * NODES_BUSY and a cause that names those; ask again when the job changes.
     */
    record StartSteps(List<StepRequest> steps) implements Command<Reply.StepsStarted> {}

    record UpdateNodes(
            List<String> nodes, NodeChange change, @Nullable String reason) implements Command<Reply.Done> {}

    /** With {@code force}, the nodes' jobs end as if the nodes had failed. */
    record PowerNodes(List<String> nodes, PowerState.Request request, boolean force) implements Command<Reply.Done> {}

    /** Let a machine in under a name that no running node has. With the same key again, only its grants change. */
    record Enrol(Member member) implements Command<Reply.Done> {}

    /**
     * A controller's machine offers to run these nodes from the spool in a home, and no others.
     *
     * @param machine its hardware, to become a node if the cluster has no slurm.conf and no node there
     */
    record Host(
            String home,
            String folder,
            List<String> nodes,
            @Nullable NodeConfig machine) implements Command<Reply.Hosted> {}

    record Revoke(String member) implements Command<Reply.Done> {}

    /** Add nodes that slurm.conf does not name, for machines to join as. */
    record CreateNodes(List<NodeConfig> nodes) implements Command<Reply.Done> {}

    record EditNodes(List<NodeEdit> edits) implements Command<Reply.Done> {}

    record DeleteNodes(List<String> nodes) implements Command<Reply.Done> {}

    /**
     * Tell what the fabric is like now, for placement and draining to follow.
     *
     * @param view null if it is no longer watched
     * @param everyLinkCounts drain a host when any of its links is dead, and not only when all are
     */
    record FeedFabric(@Nullable FabricView view, boolean everyLinkCounts) implements Command<Reply.Done> {}

    /** Read the configuration again. The controller does the reading, and fills in both components. */
    record Reconfigure(@Nullable ClusterConfig files, List<String> warnings) implements Command<Reply.Reconfigured> {
        public static final Reconfigure FROM_FILES = new Reconfigure(null, List.of());
    }

    /** Create a partition, or replace the one of its name. */
    record SavePartition(Partition partition, boolean create) implements Command<Reply.Done> {}

    record DeletePartition(String name) implements Command<Reply.Done> {}

    /** Create a reservation, which is given a name if its own is empty, or replace the one of its name. */
    record SaveReservation(Reservation reservation, boolean create) implements Command<Reply.Reserved> {}

    record DeleteReservation(String name) implements Command<Reply.Done> {}

    /**
     * Change what sacctmgr keeps. It is refused with CHANGED_MEANWHILE unless the records are still as the caller read them.
     *
     * @param before the records that change, as they were read; those that {@code after} lacks are deleted
     * @param clearedUsage associations, with all beneath them, and QOS whose usage becomes nothing
     */
    record EditAccounts(AccountRecords before, AccountRecords after, List<Holder> clearedUsage)
            implements Command<Reply.Done> {}

    record Component(JobSpec spec, @Nullable ArraySpec array, Dependency dependency, boolean held) {
        public Component withSpec(JobSpec other) {
            return new Component(other, array, dependency, held);
        }
    }

    /** The controller fills in the program's {@code het} when there are several. */
    record StepRequest(JobId job, StepSpec spec, Blob environment) {}

    enum NodeChange {
        DRAIN,
        DOWN,
        RESUME,
        /** Change only the reason of a node that is out. */
        REASON
    }
}
