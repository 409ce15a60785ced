package sluice.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Terms;
import sluice.core.limits.Block;
import sluice.core.plan.Plan;
import sluice.core.plan.Request;
import sluice.core.plan.Slot;
import sluice.core.state.Line;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Snapshot;
import sluice.model.account.Qos;
import sluice.model.config.Preemption;
import sluice.model.job.Job;
import sluice.model.job.JobId;

/**
 * Books the waiting jobs into a plan one by one, in the queue's order, each at its earliest start. A job that is blocked,
 * or that never fits, ends its line and uses up none of the depth.
 */
final class Reserver {
    /** It passes over at most so many lines that get nothing. */
    private static final int MAX_PASSED_OVER = 20_000;

    private final Fitter fitter;
    private final Plan plan;
    private final ReadyQueue ready;
    private final Policy policy;
    private final Walk walk;
    private final Map<List<String>, Integer> reservedIn = new HashMap<>();
    /** The lines whose every job is booked. */
    private final Set<Line> exhausted = new HashSet<>();
    /** A line's next job can start no sooner than the one before it. */
    private final Map<Line, Instant> latestStart = new HashMap<>();

    private final Map<Line, Integer> bookedOf = new HashMap<>();
    /** Of a folded array, only the first task preempts. */
    private final Set<JobId> preemptors = new HashSet<>();

    private final Set<JobId> throttledArrays = new HashSet<>();
    private int estimatesLeft;
    private int depthsUsedUp;
    private int passedOver;
    private @Nullable Place last;
    private int tasksLeftOfLast;
    private @Nullable Instant firstStart;
    private boolean anyLimited;

    /**
     * What became of one job, or of one task of a folded array.
     *
     * @param slots null if it is blocked or never fits
     * @param reserved false if its slots are only an estimate, which nothing keeps free
     */
    record Step(
            List<Request> requests,
            @Nullable List<Slot> slots,
            @Nullable Block block,
            boolean reserved) {}

    /** Beyond the policy's depth it goes on for so many {@code estimates}, as if those jobs had reservations too. */
    Reserver(Fitter fitter, ReadyQueue ready, Policy policy, int estimates) {
        this.fitter = fitter;
        this.ready = ready;
        this.policy = policy;
        plan = fitter.plan;
        walk = new Walk(ready);
        estimatesLeft = estimates;
    }

    /** The next to be booked; null if there is none, or the depth is used up. */
    @Nullable
    Place peek() {
        if (isFull()) return null;
        return tasksLeftOfLast > 0 ? last : walk.peek();
    }

    boolean isFull() {
        int depths = policy.isDepthPerPartition() ? ready.lanes() : 1;
        return passedOver >= MAX_PASSED_OVER || (estimatesLeft <= 0 && depthsUsedUp > 0 && depthsUsedUp >= depths);
    }

    boolean hasAheadOf(Place place) {
        Place next = peek();
        return next != null && next.isAheadOf(place);
    }

    /** Whether any job is left but further tasks of the last. */
    boolean hasNewJobs() {
        return !isFull() && (walk.peek() != null || (tasksLeftOfLast > 0 && ready.behind(lastPlace()) != null));
    }

    /** Whether it has dealt with a job that stands behind this place. */
    boolean isPast(Place place) {
        return last != null && place.isAheadOf(last);
    }

    /** When the first booking begins. The plan is out of date from then on. */
    @Nullable
    Instant firstStart() {
        return firstStart;
    }

    /** Whether a booked job is under a limit, which a later start may have reached. */
    boolean anyLimited() {
        return anyLimited;
    }

    /** Whether it has booked a task that this one's start may hold back, by their array's throttle. */
    boolean hasBookedRivalOf(Job started) {
        return throttledArrays.contains(started.family());
    }

    /** Takes note of a job that has joined the end of its line, and that it is not past. */
    void arrive(Place place) {
        if (exhausted.remove(place.line())) walk.add(place);
    }

    /** Deals with the job that {@link #peek} gives. Null if there is nothing to say of it. */
    @Nullable
    Step step() {
        Place place = take();
        boolean withinDepth = reservedIn.getOrDefault(depthKey(place), 0) < policy.depth();
        List<Request> requests = withinDepth || estimatesLeft > 0 ? fitter.requests(place) : null;
        if (requests == null) return endLine(null);
        if (fitter.isBlocked(requests)) return endLine(new Step(requests, null, null, false));
        if (bookedOf.getOrDefault(place.line(), 0) >= Fitter.tasksAllowed(place.job(), plan.cluster()))
            return endLine(null);
        List<Slot> slots = fitter.earliest(requests, latestStart.getOrDefault(place.line(), plan.now()));
        Block block = slots == null ? null : fitter.blocking(requests, slots);
        if (slots == null || block != null) return endLine(new Step(requests, null, block, false));
        Terms terms = plan.cluster()
                .ledger()
                .terms(place.job(), slots.getFirst().allocation().partition());
        if (terms.qos().has(Qos.Flag.NO_RESERVE)) return endLine(new Step(requests, slots, null, false));
        anyLimited |= !terms.bounds().isEmpty();
        Instant start = slots.getFirst().start();
        Duration window = plan.cluster().config().scheduling().window();
        boolean inWindow = window == null || !start.isAfter(plan.now().plus(window));
        for (int i = 0; inWindow && i < slots.size(); i++) {
            Job job = requests.get(i).job();
            book(job, slots.get(i), isBeingVacatedFor(job, slots.get(i)));
        }
        latestStart.put(place.line(), start);
        // One that fits now is about to start, and needs no reservation.
        count(place, withinDepth && start.isAfter(plan.now()));
        return new Step(requests, slots, null, withinDepth && inWindow);
    }

    /** Books room that is being vacated, which was found in another way. */
    void hold(Place place, Slot slot) {
        book(place.job(), slot, true);
        Place next = peek();
        if (next != null && next.compareTo(place) == 0) count(take(), true);
    }

    private Place take() {
        if (tasksLeftOfLast == 0) {
            last = Objects.requireNonNull(walk.peek());
            walk.advance();
            tasksLeftOfLast = last.job().count();
        }
        tasksLeftOfLast--;
        return lastPlace();
    }

    /** So that a reader's plan, which preempts nobody, keeps the room as the writer's does. */
    private boolean isBeingVacatedFor(Job job, Slot slot) {
        Snapshot cluster = plan.cluster();
        return cluster.config().preemption().type() != Preemption.Type.NONE
                && !preemptors.contains(job.id())
                && slot.allocation().shares().stream()
                        .flatMap(share -> Objects.requireNonNull(cluster.node(share.node())).tenants().stream())
                        .map(tenant -> Objects.requireNonNull(cluster.job(tenant.job()))
                                .run())
                        .anyMatch(run -> run != null
                                && run.preempted() != null
                                && run.preempted().by().equals(job.displayId()));
    }

    private void book(Job job, Slot slot, boolean beingVacated) {
        if (beingVacated && preemptors.add(job.id())) fitter.bookBeingVacated(job, slot);
        else plan.book(job, slot);
        if (job.array() != null && job.array().throttle() > 0) throttledArrays.add(job.family());
        // A job that names a reservation, which may be weeks away, is not in its partition's line.
        if (!plan.cluster().config().backfill() && job.spec().labels().reservation() == null)
            plan.closeUntil(slot.allocation().partition(), slot.start());
        if (firstStart == null || slot.start().isBefore(firstStart)) firstStart = slot.start();
    }

    private void count(Place place, boolean againstDepth) {
        estimatesLeft--;
        bookedOf.merge(place.line(), 1, Integer::sum);
        if (againstDepth && reservedIn.merge(depthKey(place), 1, Integer::sum) == policy.depth()) depthsUsedUp++;
        if (tasksLeftOfLast > 0) return;
        Place next = ready.behind(place);
        if (next == null) exhausted.add(place.line());
        else walk.add(next);
    }

    private @Nullable Step endLine(@Nullable Step step) {
        tasksLeftOfLast = 0;
        passedOver++;
        return step;
    }

    private List<String> depthKey(Place place) {
        return policy.isDepthPerPartition() ? ReadyQueue.lane(place.job()) : List.of();
    }

    private Place lastPlace() {
        return Objects.requireNonNull(last);
    }
}
