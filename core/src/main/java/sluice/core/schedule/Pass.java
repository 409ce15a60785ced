package sluice.core.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Starting;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Turn;
import sluice.model.command.Reply;
import sluice.model.gres.Licence;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Reason;

/**
 * One walk down the ready queue. A job starts if it fits the {@link Plan}; the first few that do not are given
 * reservations in it. A pass is budgeted by work and not by the clock, so that it is deterministic.
 */
public final class Pass {
    /** More starts wait for the next pass, which follows at once, so that requests are answered in between. */
    private static final int MAX_STARTS = 1_000;

    private static final int MAX_BLOCKED_CLASSES = 500;
    private static final int MAX_RESERVATIONS = 8;

    private final Turn turn;
    private final boolean rehearsal;
    private final Plan plan;
    private final Map<ReadyQueue.Shape, Verdict> verdicts = new HashMap<>();
    private final Set<String> blockedPartitions = new HashSet<>();
    private int starts;
    private int reservations;

    Pass(Turn turn) {
        this(turn, false);
    }

    private Pass(Turn turn, boolean rehearsal) {
        this.turn = turn;
        this.rehearsal = rehearsal;
        plan = new Plan(turn);
    }

    /** A pass that has only booked what it would start, to learn what is left for a job that is not yet in the queue. */
    public static Pass rehearsal(Turn turn) {
        var pass = new Pass(turn, true);
        pass.walk(null);
        return pass;
    }

    /** Goes on after a place, or from the front. Returns the last place that it tried, or null if it got to the end. */
    ReadyQueue.@Nullable Place walk(ReadyQueue.@Nullable Place after) {
        ReadyQueue ready = turn.state().ready();
        int mostVerdicts = verdicts.size() + MAX_BLOCKED_CLASSES;
        for (var place = ready.after(after); place != null; place = ready.after(place)) {
            Job job = Objects.requireNonNull(turn.cluster().job(place.job()));
            List<Job> components = turn.cluster().components(job);
            if (components.getFirst().id().equals(job.id())) consider(components);
            if (hasStartedEnough() || verdicts.size() >= mostVerdicts) return place;
        }
        return null;
    }

    boolean hasStartedEnough() {
        return starts >= MAX_STARTS;
    }

    Map<ReadyQueue.Shape, Verdict> verdicts() {
        return Map.copyOf(verdicts);
    }

    /** When and where a job that is not in the queue would start, behind those that this pass has reserved for. */
    public Reply.@Nullable Forecast forecast(Job job, List<String> warnings) {
        Instant begin = job.spec().timing().begin();
        Plan.Slot slot = plan.earliest(job, begin != null && begin.isAfter(turn.now()) ? begin : turn.now());
        return slot == null ? null : new Reply.Forecast(job.id(), slot.start(), slot.allocation(), warnings);
    }

    /** Whether jobs that are not in the queue could start now, behind those that this pass has reserved for. */
    public boolean hasRoomFor(List<Job> components) {
        return components.stream().allMatch(this::isReady)
                && hasLicences(components)
                && fitTogether(components) != null;
    }

    private void consider(List<Job> components) {
        if (!components.stream().allMatch(this::isReady)) return;
        if (isThrottled(components.getFirst())) {
            judge(components, Reason.ARRAY_TASK_LIMIT);
        } else if (!hasLicences(components)) {
            judge(components, Reason.LICENSES);
        } else {
            List<Plan.Slot> slots = fitTogether(components);
            if (slots == null) components.forEach(this::reserve);
            else start(components, slots);
        }
    }

    private boolean isReady(Job job) {
        return job.phase() instanceof Phase.Pending && Eligibility.obstacle(job, turn.cluster(), turn.now()) == null;
    }

    private boolean isThrottled(Job job) {
        ArrayPart array = job.array();
        return array != null
                && array.throttle() > 0
                && turn.cluster().family(array.id()).active() >= array.throttle();
    }

    private boolean hasLicences(List<Job> components) {
        Map<String, Integer> needed = new HashMap<>();
        for (Job job : components) {
            job.spec().resources().licences().forEach(each -> needed.merge(each.name(), each.count(), Integer::sum));
        }
        if (needed.isEmpty()) return true;
        Map<String, Integer> inUse = turn.cluster().licencesInUse();
        for (Licence stock : turn.config().licences()) {
            Integer count = needed.get(stock.name());
            if (count != null && count <= stock.count() - inUse.getOrDefault(stock.name(), 0))
                needed.remove(stock.name());
        }
        return needed.isEmpty();
    }

    /** A slot now for every component, each beside those before it; or null. */
    private @Nullable List<Plan.Slot> fitTogether(List<Job> components) {
        var slots = new ArrayList<Plan.Slot>();
        for (Job job : components) {
            Plan.Slot slot = plan.fitNow(job);
            if (slot == null) break;
            slots.add(slot);
            if (components.size() > 1) plan.book(job, slot);
        }
        if (components.size() > 1) components.forEach(plan::unbook);
        return slots.size() == components.size() ? slots : null;
    }

    private void start(List<Job> components, List<Plan.Slot> slots) {
        if (rehearsal) {
            for (int i = 0; i < components.size(); i++) plan.book(components.get(i), slots.get(i));
            return;
        }
        var started = new ArrayList<Job>();
        for (int i = 0; i < components.size(); i++) {
            started.add(Starting.allocate(
                    turn,
                    components.get(i),
                    slots.get(i).allocation(),
                    slots.get(i).limit()));
        }
        Starting.launchScript(turn, started.getFirst());
        starts++;
    }

    private void reserve(Job job) {
        Plan.Slot slot = reservations < MAX_RESERVATIONS ? plan.earliest(job, turn.now()) : null;
        if (slot == null) {
            judge(List.of(job), reservations < MAX_RESERVATIONS ? Reason.NODES_UNAVAILABLE : Reason.PRIORITY);
            return;
        }
        reservations++;
        plan.book(job, slot);
        Reason reason = blockedPartitions.add(slot.allocation().partition()) ? Reason.RESOURCES : Reason.PRIORITY;
        // Behind a job with no limit the start is only a guess, which is not worth showing.
        boolean known = slot.start().isBefore(turn.now().plus(Node.HORIZON.dividedBy(2)));
        verdicts.put(
                ReadyQueue.Shape.of(job),
                new Verdict(
                        job.id(),
                        reason,
                        known ? slot.start() : null,
                        slot.allocation().nodeNames()));
    }

    private void judge(List<Job> jobs, Reason reason) {
        jobs.forEach(job -> verdicts.put(ReadyQueue.Shape.of(job), new Verdict(job.id(), reason, null, List.of())));
    }
}
