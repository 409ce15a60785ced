package sluice.core.schedule;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.core.state.Eligibility;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Snapshot;
import sluice.model.job.Ending;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Reason;

/** What readers see: the state, and what the last pass made of the waiting jobs. Immutable. */
public record View(Snapshot cluster, Map<ReadyQueue.Shape, Verdict> verdicts) {
    /** Every nice value leaves a positive priority. */
    private static final long BASE_PRIORITY = 1L << 31;

    public Verdict explain(Job job, Instant now) {
        Ending ending = job.ending();
        if (!(job.phase() instanceof Phase.Pending))
            return because(job, ending == null ? Reason.NONE : ending.reason());
        for (Job component : job.het() == null ? List.of(job) : withItsComponents(job)) {
            Reason obstacle = Eligibility.obstacle(component, cluster, now);
            if (obstacle == Reason.BEGIN_TIME)
                return new Verdict(job.id(), obstacle, component.spec().timing().begin(), List.of());
            if (obstacle != null) return because(job, obstacle);
        }
        Verdict first = verdicts.get(ReadyQueue.Shape.of(job));
        if (first == null) return because(job, Reason.PRIORITY);
        if (first.job().equals(job.id())) return first;
        return because(job, first.reason() == Reason.RESOURCES ? Reason.PRIORITY : first.reason());
    }

    public static long priority(Job job) {
        return job.hold() != Hold.NONE ? 0 : BASE_PRIORITY - job.spec().nice();
    }

    private List<Job> withItsComponents(Job job) {
        return Stream.concat(Stream.of(job), cluster.components(job).stream()).toList();
    }

    private static Verdict because(Job job, Reason reason) {
        return new Verdict(job.id(), reason, null, List.of());
    }
}
