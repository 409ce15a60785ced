package sluice.core.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Terms;
import sluice.core.limits.Block;
import sluice.core.limits.Earmarks;
import sluice.core.limits.Limits;
import sluice.core.placement.Placement;
import sluice.core.plan.Plan;
import sluice.core.plan.Request;
import sluice.core.plan.Slot;
import sluice.core.reservation.Calendar;
import sluice.core.state.Eligibility;
import sluice.core.state.Line;
import sluice.core.state.Place;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.resource.Allocation;

/** Asks a {@link Plan} on behalf of whole jobs: with all their components, under their limits and the calendar. */
final class Fitter {
    /** So many common starts are tried for the components of a heterogeneous job; then it goes without a reservation. */
    private static final int MAX_COMMON_STARTS = 64;

    private static final Calendar.Terms ANY_TIME = new Calendar.Terms(null, Instant.EPOCH, null, List.of());

    final Plan plan;
    private Earmarks earmarks = new Earmarks();
    private Calendar calendar;

    Fitter(Plan plan) {
        this.plan = plan;
        calendar = Calendar.of(plan.cluster(), plan.now());
    }

    /** One for each component. Null if the job is not the leader, or another component is not ready. */
    @Nullable
    List<Request> requests(Place place) {
        Job job = place.job();
        if (job.het() == null) return List.of(request(job, place.line().placements(job, cluster(), plan.table())));
        List<Job> components = cluster().components(job);
        boolean leads = !components.isEmpty() && components.getFirst().id().equals(job.id());
        return leads && components.stream().allMatch(this::isReady)
                ? components.stream().map(this::request).toList()
                : null;
    }

    Request request(Job job) {
        return request(job, Line.placementsOf(job, cluster(), plan.table()));
    }

    /** As if no limit held it. */
    Request unlimitedRequest(Job job) {
        List<Request.Option> options = Line.placementsOf(job, cluster(), plan.table()).stream()
                .map(placement -> new Request.Option(placement, null))
                .toList();
        return new Request(job, options, terms(job));
    }

    private boolean isReady(Job job) {
        return job.phase() instanceof Phase.Pending && Eligibility.obstacle(job, cluster(), plan.now()) == null;
    }

    /** Whether a limit or an array's throttle holds it, so that room is of no use to it. */
    boolean isBlocked(List<Request> requests) {
        for (Request request : requests)
            if (request.options().isEmpty() || tasksAllowed(request.job(), cluster()) <= 0) return true;
        return false;
    }

    /** What holds it in each of its partitions, if anything does; the first partition's is told. */
    static @Nullable Block blocking(Job job, Snapshot cluster, Instant now) {
        if (tasksAllowed(job, cluster) <= 0)
            return new Block(Reason.ARRAY_TASK_LIMIT, "As many tasks of its array run as its throttle allows.");
        Block first = null;
        for (Partition partition : Eligibility.usablePartitions(job, cluster)) {
            Block block = Limits.blocking(job, partition, cluster, now);
            if (block == null) return null;
            if (first == null) first = block;
        }
        return first;
    }

    /** What holds it given these slots, which may be more than it asked for. */
    @Nullable
    Block blocking(List<Request> requests, List<Slot> slots) {
        return earmarks.blocking(each(requests, Request::job), each(slots, Slot::allocation), cluster(), plan.now());
    }

    /** Keeps a preemptor's room, and its part of each limit, from now on. */
    void bookBeingVacated(Job preemptor, Slot slot) {
        plan.bookBeingVacated(preemptor, slot);
        earmarks.add(preemptor, slot.allocation(), cluster(), plan.now());
    }

    void clearBookings() {
        plan.clearBookings();
        earmarks = new Earmarks();
    }

    /** How many more tasks of its array may run. */
    static int tasksAllowed(Job job, Snapshot cluster) {
        ArrayPart array = job.array();
        return array == null || array.throttle() == 0
                ? Integer.MAX_VALUE
                : array.throttle() - cluster.family(array.id()).active();
    }

    /** A slot now for every component, each beside those before it; or null. */
    @Nullable
    List<Slot> fitNow(List<Request> requests) {
        List<Slot> slots = inTurn(requests, plan::fitNow);
        return slots.size() == requests.size() ? slots : null;
    }

    /** A slot now, within the job's limits, if some running jobs were gone and others had given up their CPUs. */
    @Nullable
    Slot fitWithout(Request request, Set<JobId> gone, Set<JobId> suspended) {
        Slot slot = withinLimitsOnNodes(request, each -> plan.fitWithout(each, gone, suspended));
        return slot == null || blocking(List.of(request), List.of(slot)) != null ? null : slot;
    }

    /** Slots with a common start; null if none was found. */
    @Nullable
    List<Slot> earliest(List<Request> requests, Instant notBefore) {
        Instant from = notBefore;
        for (int tries = 0; tries < MAX_COMMON_STARTS; tries++) {
            Instant tried = from;
            List<Slot> slots = inTurn(requests, request -> plan.earliest(request, tried));
            if (slots.size() < requests.size()) return null;
            boolean common = true;
            for (Slot slot : slots) {
                common &= slot.start().equals(slots.getFirst().start());
                if (slot.start().isAfter(from)) from = slot.start();
            }
            if (common) return slots;
        }
        return null;
    }

    /** As many slots as there are before the first request that has none. */
    private List<Slot> inTurn(List<Request> requests, Function<Request, @Nullable Slot> fit) {
        var slots = new ArrayList<Slot>(requests.size());
        for (Request request : requests) {
            Slot slot = withinLimitsOnNodes(request, fit);
            if (slot == null) break;
            slots.add(slot);
            if (slots.size() < requests.size()) plan.book(request.job(), slot);
        }
        for (int i = Math.min(slots.size(), requests.size() - 1) - 1; i >= 0; i--)
            plan.unbook(requests.get(i).job(), slots.get(i));
        return slots;
    }

    /**
     * The plan prefers free nodes, which a limit may forbid. If no others will do, the slot shows what blocks the job. The
     * second look is only a guess, so a preemptor first goes back to its room: or its victims would return, again and again.
     */
    private @Nullable Slot withinLimitsOnNodes(Request request, Function<Request, @Nullable Slot> fit) {
        Slot slot = fit.apply(request);
        Set<String> allowed = slot == null ? null : Limits.fewerNewNodes(request.job(), slot.allocation(), cluster());
        if (slot == null || allowed == null) return slot;
        Allocation room = plan.vacatedBefore().get(request.job().id());
        Slot within =
                room == null ? null : fit.apply(request.confinedTo(room.partition(), Set.copyOf(room.nodeNames())));
        if (within == null || blocking(List.of(request), List.of(within)) != null)
            within = fit.apply(request.confinedTo(slot.allocation().partition(), allowed));
        return within == null ? slot : within;
    }

    private Request request(Job job, List<Placement> placements) {
        var options = new ArrayList<Request.Option>(placements.size());
        for (Placement placement : placements) {
            Terms terms = cluster().ledger().terms(job, placement.partition().name());
            if (terms.bar() == null && terms.bounds().isEmpty()) options.add(new Request.Option(placement, null));
            else if (Limits.blocking(job, placement.partition(), cluster(), plan.now()) == null)
                options.add(new Request.Option(placement, Limits.onlyNodes(job, placement.partition(), cluster())));
        }
        return new Request(job, options, terms(job));
    }

    private Calendar.Terms terms(Job job) {
        if (calendar.isEmpty()) return ANY_TIME;
        // A pass may last for hours, while a reservation floats or ceases to attract a job.
        if (!calendar.now().equals(plan.now())) calendar = Calendar.of(plan.cluster(), plan.now());
        return calendar.termsFor(job);
    }

    private Snapshot cluster() {
        return plan.cluster();
    }

    private static <A, B> List<B> each(List<A> list, Function<A, B> part) {
        return list.size() == 1
                ? List.of(part.apply(list.getFirst()))
                : list.stream().map(part).toList();
    }
}
