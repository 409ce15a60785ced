package sluice.core.schedule;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sluice.core.limits.Block;
import sluice.core.plan.Plan;
import sluice.core.plan.Request;
import sluice.core.plan.Slot;
import sluice.core.reservation.Calendar;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Turn;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.query.Shortage;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

/**
 * Questions about one waiting job, which need not be in the queue, asked of a plan of the jobs ahead of it. Holds and
 * dependencies are not looked at. One thread owns it.
 */
public final class Inquiry {
    private final Plan plan;
    private final ReadyQueue ready;
    private final Fitter fitter;
    private final Job job;
    private final Place place;
    private Ahead booked = Ahead.NOBODY;

    private enum Ahead {
        NOBODY,
        THE_RESERVED,
        EVERYBODY
    }

    Inquiry(Plan plan, ReadyQueue ready, Job job) {
        this.plan = plan;
        this.ready = ready;
        this.job = job;
        fitter = new Fitter(plan);
        place = Place.of(job, plan.cluster(), ready.ranks());
    }

    /** For the writer, which has the queue at hand. The scheduler's own plan is left alone. */
    public static Inquiry of(Turn turn, Job job) {
        var plan = new Plan(turn.state().nodeTable(), turn.cluster(), turn.now());
        return new Inquiry(plan, turn.state().ready(), job);
    }

    /** The limit or throttle that holds it wherever it would run, if any. Nobody is planned for this. */
    public @Nullable Block limit() {
        return Fitter.blocking(job, plan.cluster(), plan.now());
    }

    /** The limit or throttle that holds it, if any, with what it would get in its slot. */
    public @Nullable Block block() {
        Block block = limit();
        if (block != null) return block;
        Slot slot = slot();
        return slot == null ? null : fitter.blocking(List.of(fitter.request(job)), List.of(slot));
    }

    /** When and where it is expected to start, if no limit held it; null if it never fits. */
    public @Nullable Slot slot() {
        book(Ahead.EVERYBODY);
        Instant begin = job.spec().timing().begin();
        List<Job> components = plan.cluster().components(job);
        int index = components.stream().map(Job::id).toList().indexOf(job.id());
        List<Slot> slots = fitter.earliest(
                (index < 0 ? List.of(job) : components)
                        .stream().map(fitter::unlimitedRequest).toList(),
                begin == null ? plan.now() : begin);
        return slots == null ? null : slots.get(Math.max(0, index));
    }

    /** The running and waiting jobs that are to have its nodes or licences before it does, by id. */
    public List<JobId> inTheWay() {
        Slot slot = slot();
        return slot == null ? List.of() : plan.inTheWay(job, slot);
    }

    /** Whether these would start now in the job's place: a changed copy of it, or all the components of one. */
    public boolean wouldStartNow(List<Job> components) {
        book(Ahead.THE_RESERVED);
        List<Request> requests = components.stream().map(fitter::request).toList();
        if (fitter.isBlocked(requests)) return false;
        List<Slot> slots = fitter.fitNow(requests);
        return slots == null ? sharesOrSuspends(requests.getFirst()) : fitter.blocking(requests, slots) == null;
    }

    public Shortage shortage() {
        if (block() != null) return Shortage.LIMIT;
        if (slot() == null) return Shortage.NODES_IN_SERVICE;
        if (wouldStartNow(List.of(job))) return Shortage.NOTHING;
        if (fitter.request(job).terms().notBefore().isAfter(plan.now())) return Shortage.CALENDAR;
        book(Ahead.NOBODY);
        if (fitsNow(fitter.request(job))) return Shortage.JOBS_AHEAD;
        if (fitsNow(asked -> asked)) return Shortage.CALENDAR;
        if (!plan.hasLicencesNow(fitter.request(job))) return Shortage.LICENCES;
        if (fitsNow(asked -> asked.withMemory(null))) return Shortage.MEMORY;
        return fitsNow(asked -> asked.withMemory(null).withGres(GresRequest.NONE)) ? Shortage.GRES : Shortage.CPUS;
    }

    /** With a changed request, and as if no time were closed to it. */
    private boolean fitsNow(UnaryOperator<Resources> change) {
        Job changed =
                job.withSpec(job.spec().withResources(change.apply(job.spec().resources())));
        Request request = fitter.request(changed);
        var anyTime = new Calendar.Terms(request.terms().onlyNodes(), plan.now(), null, List.of());
        return fitsNow(new Request(changed, request.options(), anyTime));
    }

    private boolean fitsNow(Request request) {
        return plan.fitNow(request) != null || sharesOrSuspends(request);
    }

    /** Whether it would start at once on CPUs that other jobs have. */
    private boolean sharesOrSuspends(Request request) {
        Preemptor preemptor = job.het() == null ? Preemptor.of(plan.cluster(), ready.ranks()) : null;
        return preemptor != null
                && preemptor.wouldStartAtOnce(
                        request.job(), (gone, suspended) -> fitter.fitWithout(request, gone, suspended), plan.now());
    }

    private void book(Ahead ahead) {
        if (booked == ahead) return;
        booked = ahead;
        fitter.clearBookings();
        if (ahead == Ahead.NOBODY) return;
        Policy policy = Policy.of(plan, ready.ranks());
        var reserver = new Reserver(fitter, ready, policy, ahead == Ahead.EVERYBODY ? Forecast.DEPTH : 0);
        for (Place next = reserver.peek(); next != null && isAhead(next); next = reserver.peek()) reserver.step();
    }

    /** The components of a heterogeneous job are booked with the first, which is not ahead of the others. */
    private boolean isAhead(Place other) {
        return other.isAheadOf(place)
                && (job.het() == null || !other.job().family().equals(job.family()));
    }
}
