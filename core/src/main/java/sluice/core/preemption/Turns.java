package sluice.core.preemption;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Suspending;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.core.state.State;
import sluice.core.state.Turn;
import sluice.model.config.Partition;
import sluice.model.config.Preemption;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.resource.NodeShare;

/**
 * Decides which of the jobs that have the same CPUs are running. A job that the scheduler has suspended goes on as soon
 * as its CPUs are free. With gang scheduling, at the end of each time slice the one that has waited longest also takes
 * them from the running jobs of its partition.
 */
public final class Turns {
    private @Nullable Instant sliceEnds;
    private long opportunitiesSeen = -1;

    public void catchUp(Turn turn) {
        State state = turn.state();
        Preemption rules = turn.config().preemption();
        Instant nextSliceEnds = turn.now().plus(rules.timeSlice());
        // One that would last longer than a slice began before the clock was set back.
        boolean sliceOver = sliceEnds != null && (!sliceEnds.isAfter(turn.now()) || sliceEnds.isAfter(nextSliceEnds));
        if (state.awaitingCpus().isEmpty()) {
            sliceEnds = null;
            return;
        }
        if (opportunitiesSeen == state.opportunities() && !sliceOver) return;
        // Not after the changes below: a job that makes way for one may still fit beside the next.
        opportunitiesSeen = state.opportunities();
        var precedence = new Precedence(turn.cluster());
        List<Job> waiting = state.awaitingCpus().stream()
                .map(id -> Objects.requireNonNull(turn.cluster().job(id)))
                .sorted(Comparator.comparingLong(precedence::rank)
                        .reversed()
                        .thenComparing(job -> ((Phase.Suspended) job.phase()).since()))
                .toList();
        var resumed = new HashSet<JobId>();
        for (Job job : waiting) {
            Predicate<Job> mayStop = other -> sliceOver
                    && !resumed.contains(other.id())
                    && takeTurns(job, other, turn)
                    && !precedence.preemptsByQos(other, job);
            if (!clearCpus(turn, job, mayStop)) continue;
            Suspending.resume(turn, job);
            resumed.add(job.id());
        }
        if (sliceOver || sliceEnds == null) sliceEnds = rules.gang() ? nextSliceEnds : null;
    }

    public @Nullable Instant nextDue() {
        return sliceEnds;
    }

    /** Suspends as few others as leave the job's CPUs to it, or none if those that may be stopped are not enough. */
    static boolean clearCpus(Turn turn, Job job, Predicate<Job> mayStop) {
        Snapshot cluster = turn.cluster();
        var stopped = new LinkedHashMap<JobId, Job>();
        for (NodeShare share : Objects.requireNonNull(job.run()).allocation().shares()) {
            Node node = cluster.node(share.node());
            if (node == null) continue;
            long over =
                    (long) share.cpus() - Math.max(share.cpus(), node.config().usableCpus());
            var others = new ArrayList<Node.Tenant>();
            for (Node.Tenant tenant : node.tenants()) {
                Job other = Objects.requireNonNull(cluster.job(tenant.job()));
                if (other.id().equals(job.id())
                        || other.phase() instanceof Phase.Suspended
                        || stopped.containsKey(other.id())) continue;
                over += tenant.share().cpus();
                others.add(tenant);
            }
            // A node lists its jobs by their last change, so the first has been running for longest.
            for (Node.Tenant tenant : others) {
                Job other = Objects.requireNonNull(cluster.job(tenant.job()));
                if (over <= 0 || other.state() != JobState.RUNNING || !mayStop.test(other)) continue;
                stopped.put(other.id(), other);
                over -= tenant.share().cpus();
            }
            if (over > 0) return false;
        }
        stopped.values().forEach(other -> Suspending.suspend(turn, other, true));
        return true;
    }

    static boolean takeTurns(Job job, Job other, Turn turn) {
        Partition partition = turn.cluster().partition(job.partition());
        return partition != null
                && other.partition().equals(job.partition())
                && Objects.requireNonNull(other.run()).preempted() == null
                && Precedence.shares(job, partition)
                && Precedence.shares(other, partition);
    }
}
