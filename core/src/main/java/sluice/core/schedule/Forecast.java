package sluice.core.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.limits.Block;
import sluice.core.plan.Plan;
import sluice.core.plan.Request;
import sluice.core.plan.Slot;
import sluice.core.reservation.Calendar;
import sluice.core.state.Node;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Reason;

/** When and where the waiting jobs would start if every job ran to its limit and no other came. Immutable once made. */
public final class Forecast {
    /** So many jobs get an expected start, or the policy's depth if that is more. */
    public static final int DEPTH = 10_000;

    private final Map<JobId, Verdict> verdicts = new HashMap<>();
    private final List<Reservation> reservations = new ArrayList<>();
    private final Set<String> partitionsWaitedFor = new HashSet<>();
    private final Instant made;
    private final @Nullable Instant expires;
    private int planned;

    /** Room that is kept for a waiting job, or for one task of it. */
    public record Reservation(Job job, Slot slot) {}

    Forecast(Plan plan, ReadyQueue ready) {
        made = plan.now();
        var fitter = new Fitter(plan);
        var reserver = new Reserver(fitter, ready, Policy.of(plan, ready.ranks()), DEPTH);
        boolean reserving = true;
        for (Place place = reserver.peek();
                place != null && (reserving || reserver.hasNewJobs());
                place = reserver.peek()) {
            Reserver.Step step = reserver.step();
            reserving = step != null && step.reserved();
            if (step != null) note(step, plan);
            if (step != null && step.slots() == null) shareWithLine(place, ready);
        }
        expires = reserver.firstStart();
    }

    /** For a job that waits for room. */
    public Verdict verdict(Job job) {
        Verdict verdict = verdicts.get(job.id());
        return verdict != null ? verdict : Verdict.because(job.id(), Reason.PRIORITY);
    }

    /** Those that the policy grants, in the queue's order. The other expected starts are estimates. */
    public List<Reservation> reservations() {
        return List.copyOf(reservations);
    }

    /** How many jobs and tasks it has planned. */
    public int size() {
        return planned;
    }

    /** Whether it would still be the same for the same state. */
    public boolean holdsAt(Instant now) {
        return !now.isBefore(made) && (expires == null || now.isBefore(expires));
    }

    private void note(Reserver.Step step, Plan plan) {
        planned++;
        List<Slot> slots = step.slots();
        for (int i = 0; i < step.requests().size(); i++) {
            Request request = step.requests().get(i);
            JobId id = request.job().id();
            if (slots != null && step.reserved()) reservations.add(new Reservation(request.job(), slots.get(i)));
            if (verdicts.containsKey(id)) continue;
            Block block = step.block();
            if (slots != null) verdicts.put(id, planned(request, slots.get(i), plan));
            else verdicts.put(id, Verdict.because(id, block != null ? block.reason() : unplanned(request, plan)));
        }
    }

    private void shareWithLine(Place first, ReadyQueue ready) {
        Reason reason = verdict(first.job()).reason();
        for (Place place = ready.behind(first); place != null; place = ready.behind(place))
            verdicts.put(place.job().id(), Verdict.because(place.job().id(), reason));
    }

    private Verdict planned(Request request, Slot slot, Plan plan) {
        Reason reason = slot.start().isAfter(made) ? reason(request, slot, plan) : Reason.NONE;
        // Behind a job with no limit the start is only a guess, which is not worth showing.
        boolean known = slot.start().isBefore(made.plus(Node.HORIZON.dividedBy(2)))
                || slot.start().equals(request.terms().notBefore());
        return new Verdict(
                request.job().id(),
                reason,
                known ? slot.start() : null,
                slot.allocation().nodeNames());
    }

    private Reason reason(Request request, Slot slot, Plan plan) {
        if (request.terms().notBefore().isAfter(made)) return Reason.RESERVATION;
        if (!plan.hasLicencesNow(request)) return Reason.LICENSES;
        for (Calendar.Closure closure : request.terms().closures()) {
            if (closure.until().toEpochMilli() == slot.start().toEpochMilli()
                    && slot.allocation().nodeNames().stream().anyMatch(closure.nodes()::contains)) return of(closure);
        }
        return partitionsWaitedFor.add(slot.allocation().partition()) ? Reason.RESOURCES : Reason.PRIORITY;
    }

    private Reason unplanned(Request request, Plan plan) {
        if (request.terms().notBefore().isAfter(made)) return Reason.RESERVATION;
        if (!plan.hasLicencesNow(request)) return Reason.LICENSES;
        return request.terms().startBefore() != null ? Reason.RESOURCES : Reason.NODES_UNAVAILABLE;
    }

    private static Reason of(Calendar.Closure closure) {
        return closure.maintenance() ? Reason.NODES_IN_MAINTENANCE : Reason.NODES_RESERVED;
    }
}
