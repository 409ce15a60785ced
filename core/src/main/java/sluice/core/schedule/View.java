package sluice.core.schedule;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sluice.core.limits.Block;
import sluice.core.placement.NodeTable;
import sluice.core.plan.Plan;
import sluice.core.priority.Ranks;
import sluice.core.state.Eligibility;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Snapshot;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;

/**
 * What readers see. It is immutable. The writer plans no further than starting jobs needs, so reasons and expected
 * starts are worked out from here, with the same code, on the thread of whoever asks.
 */
public record View(Snapshot cluster, Ranks ranks) {
    /** A reader's plan is made from so many jobs at the front of the queue. */
    private static final int MAX_FRONT = 4 * Forecast.DEPTH;

    /** It plans the queue, so a caller that asks about many jobs should make one and keep it. */
    public Forecast forecast(Instant now) {
        return new Forecast(plan(now), front(now));
    }

    /** For a waiting job, be it ready or not. It plans the jobs ahead of it. */
    public Inquiry inquire(Job job, Instant now) {
        return new Inquiry(plan(now), front(now), job);
    }

    public Verdict explain(Job job, Instant now) {
        return explain(job, now, () -> forecast(now));
    }

    /** The forecast is asked for only if the job waits for room. It may be that of an earlier view. */
    public Verdict explain(Job job, Instant now, Supplier<Forecast> forecast) {
        Ending ending = job.ending();
        if (!(job.phase() instanceof Phase.Pending)) {
            if (ending != null) return Verdict.because(job.id(), ending.reason());
            boolean prolog = cluster.step(new StepKey(job.id(), job.restarts(), StepId.PROLOG)) != null;
            return Verdict.because(job.id(), prolog ? Reason.PROLOG : Reason.NONE);
        }
        List<Job> components = job.het() == null ? List.of(job) : withItsComponents(job);
        for (Job component : components) {
            Reason obstacle = Eligibility.obstacle(component, cluster, now);
            if (obstacle == Reason.BEGIN_TIME)
                return new Verdict(job.id(), obstacle, component.spec().timing().begin(), List.of());
            if (obstacle != null) return Verdict.because(job.id(), obstacle);
        }
        for (Job component : components) {
            Block block = Fitter.blocking(component, cluster, now);
            if (block != null) return Verdict.because(job.id(), block.reason());
        }
        return forecast.get().verdict(job);
    }

    private Plan plan(Instant now) {
        return new Plan(new NodeTable(cluster.config()), cluster, now);
    }

    private ReadyQueue front(Instant now) {
        Predicate<Job> isReady =
                job -> job.phase() instanceof Phase.Pending && Eligibility.obstacle(job, cluster, now) == null;
        if (cluster.jobs().size() <= MAX_FRONT)
            return ReadyQueue.of(cluster.jobs().stream().filter(isReady).toList(), cluster, ranks);
        var best = new PriorityQueue<Place>(Comparator.reverseOrder());
        for (Job job : cluster.jobs()) {
            if (best.size() == MAX_FRONT && best.element().isSurelyAheadOf(job, cluster, ranks)) continue;
            if (!isReady.test(job)) continue;
            Place place = Place.of(job, cluster, ranks);
            if (best.size() == MAX_FRONT && place.isAheadOf(best.element())) best.remove();
            if (best.size() < MAX_FRONT) best.add(place);
        }
        return ReadyQueue.of(best.stream().map(Place::job).toList(), cluster, ranks);
    }

    private List<Job> withItsComponents(Job job) {
        return Stream.concat(Stream.of(job), cluster.components(job).stream()).toList();
    }
}
