package sluice.core.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Starting;
import sluice.core.plan.Plan;
import sluice.core.plan.Request;
import sluice.core.plan.Slot;
import sluice.core.state.Line;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.core.state.Turn;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.resource.Allocation;

/**
 * One walk down the ready queue, which starts each job that fits beside the reservations of those ahead of it.
 * Reservations only take room away, so they are not made until a job behind them fits without them: a full cluster costs
 * nothing. A pass can stop and go on, and lasts for as long as the only news is jobs that join the back.
 */
final class Pass {
    /** More starts wait for the next turn, which follows at once, so that requests are answered in between. */
    private static final int MAX_STARTS = 1_000;

    /** Likewise of the work that leads to starts. That is no cause to rest, nor to skip ahead in the queue. */
    private static final long MAX_STARTING_WORK = 60_000;

    /** What it costs to put a job to the plan at all, in the plan's units. */
    private static final int WORK_OF_A_TRY = 16;

    private final Plan plan;
    private final Policy policy;
    private final @Nullable Preemptor preemptor;
    private final Fitter fitter;
    private final Reserver reserver;
    private final Candidates candidates;
    private final Overtaken overtaken;
    private final Evictions evictions;
    private final Instant begun;
    private boolean overtakingDone;
    private boolean outdated;
    /** It has kept room for a task that may no longer start, so the jobs behind are for the next pass to try. */
    private boolean spent;

    private @Nullable Instant relents;
    private int starts;
    private long startingWork;
    private long tryingWork;
    private long reservingWork;
    private long reservingLimit;

    enum Progress {
        DONE,
        OUT_OF_STARTS,
        /** It is making the reservations that a start depends on. */
        RESERVING,
        OUT_OF_WORK
    }

    Pass(Plan plan, ReadyQueue ready, Evictions evictions) {
        this.plan = plan;
        this.evictions = evictions;
        evictions.forgetEnded(plan.cluster());
        plan.clearBookings();
        begun = plan.now();
        Policy usual = Policy.of(plan, ready.ranks());
        // A job that is tried out of turn could take a preemptor's room before that has been booked again.
        policy = usual.reorders() && !plan.vacatedBefore().isEmpty() ? new Policy.Easy() : usual;
        preemptor = Preemptor.of(plan.cluster(), ready.ranks());
        fitter = new Fitter(plan);
        overtaken = new Overtaken(plan.table());
        reserver = new Reserver(fitter, ready, policy, 0);
        candidates = new Candidates(ready, policy, line -> preemptor != null || mayFit(line));
    }

    Candidates candidates() {
        return candidates;
    }

    /** Whether what it did may have changed what it had found before, so that another must follow. */
    boolean isOutdated() {
        return outdated;
    }

    /** Lets it go on although the state has changed in a way that calls for another. */
    void outdate() {
        outdated = true;
    }

    /** When the first of the jobs that it has tried stops holding out for its switches, or may evict again. */
    @Nullable
    Instant relents() {
        return relents;
    }

    /** In the plan's units, without what led to starts. */
    long work() {
        return tryingWork + reservingWork;
    }

    /** Whether the time of a reservation has come without its job starting, as when the job before it is overdue. */
    boolean hasExpired(Instant now) {
        Instant expires = reserver.firstStart();
        return expires != null && !now.isBefore(expires) && !now.equals(begun);
    }

    /** False if a new pass might treat them, or the jobs that it has seen, otherwise. */
    boolean takeIn(List<Place> arrivals) {
        if (relents != null && !plan.now().isBefore(relents)) return false;
        if (hasExpired(plan.now())) return false;
        if (policy.reorders() && !arrivals.isEmpty()) return false;
        for (Place place : arrivals) if (place.job().het() != null || reserver.isPast(place)) return false;
        for (Place place : arrivals) {
            reserver.arrive(place);
            if (place.line().startsWith(place.job())) candidates.include(place);
        }
        return true;
    }

    /** The budget applies twice: to trying jobs, and to making reservations. */
    Progress run(Turn turn, long budget, boolean mayReserve) {
        starts = 0;
        startingWork = 0;
        long limit = tryingWork + budget;
        reservingLimit = reservingWork + (mayReserve ? budget : 0);
        if (policy.reorders() && !overtakingDone && !overtake(turn)) return Progress.OUT_OF_STARTS;
        while (preemptor != null || plan.freeCpus() > 0) {
            Place place = candidates.peek();
            if (place == null) break;
            if (spent || starts >= MAX_STARTS || startingWork >= MAX_STARTING_WORK) return Progress.OUT_OF_STARTS;
            if (tryingWork >= limit) return Progress.OUT_OF_WORK;
            long before = plan.work() - reservingWork;
            long triedBefore = tryingWork;
            int startsBefore = starts;
            boolean settled = consider(turn, place);
            tryingWork += 1 + plan.work() - reservingWork - before;
            if (starts > startsBefore) {
                startingWork += tryingWork - triedBefore;
                tryingWork = triedBefore;
            }
            if (!settled) return mayReserve ? Progress.RESERVING : Progress.OUT_OF_WORK;
        }
        return Progress.DONE;
    }

    /** False if it ran out of starts. */
    private boolean overtake(Turn turn) {
        while (!overtakingDone && plan.freeCpus() > 0) {
            if (starts >= MAX_STARTS) return false;
            overtakingDone = true;
            for (Place place : candidates.overtakers(each -> unblocked(each) != null)) {
                List<Request> requests = mayFit(place.line()) ? unblocked(place) : null;
                List<Slot> slots = requests == null ? null : fitter.fitNow(requests);
                if (requests == null || slots == null || fitter.blocking(requests, slots) != null) continue;
                start(turn, requests, slots);
                overtakingDone = false;
                break;
            }
        }
        return true;
    }

    /** False if it takes reservations to tell, and no more may be made in this turn. */
    private boolean consider(Turn turn, Place place) {
        boolean preempts = preemptor != null && place.job().het() == null && preemptor.mayPreempt(place.job());
        List<Request> requests = preempts || mayFit(place.line()) ? unblocked(place) : null;
        if (requests == null) {
            overtaken.add(place.job());
            candidates.advance();
            return true;
        }
        List<Slot> slots = fitter.fitNow(requests);
        boolean contested =
                preempts || (slots != null && (candidates.hasSkipped() || overtaken.mayBeDelayedBy(place.job())));
        // Most often the first few reservations rule it out, so it is tried again after ever more of them.
        for (int more = 1; contested && (slots != null || preempts) && reserver.hasAheadOf(place); more *= 2) {
            for (int i = 0; i < more && reserver.hasAheadOf(place); i++) {
                if (reservingWork >= reservingLimit) return false;
                long before = plan.work();
                reserver.step();
                reservingWork += WORK_OF_A_TRY + plan.work() - before;
            }
            if (slots != null) slots = fitter.fitNow(requests);
        }
        if (reserver.isFull() && candidates.turnToBackfill()) return true;
        candidates.advance();
        if (slots != null && fitter.blocking(requests, slots) == null) {
            start(turn, requests, slots);
            candidates.follow(place.line());
        } else {
            overtaken.add(place.job());
            // Also if a limit forbids the free nodes: it may have made room on others.
            if (preempts) preempt(turn, place, requests);
        }
        return true;
    }

    private boolean mayFit(Line line) {
        return plan.mayHave(line.leastCpus(), line.leastMillis());
    }

    private @Nullable List<Request> unblocked(Place place) {
        tryingWork += WORK_OF_A_TRY;
        if (!place.job().equals(plan.cluster().job(place.job().id()))) return null;
        List<Request> requests = fitter.requests(place);
        if (requests == null || fitter.isBlocked(requests)) return null;
        for (Request request : requests)
            lookAgainAt(request.insistsUntil(plan.cluster().config(), plan.now()));
        return requests;
    }

    private void lookAgainAt(Instant moment) {
        if (moment.isAfter(plan.now()) && (relents == null || moment.isBefore(relents))) relents = moment;
    }

    private Job start(Turn turn, List<Request> requests, List<Slot> slots) {
        var started = new ArrayList<Job>(requests.size());
        for (int i = 0; i < requests.size(); i++) {
            Allocation allocation = plan.withDevices(slots.get(i).allocation());
            started.add(Starting.allocate(
                    turn, requests.get(i).job(), allocation, slots.get(i).limit()));
            plan.follow(turn.cluster(), turn.now());
        }
        Starting.launchScript(turn, started.getFirst());
        starts++;
        evictions.started(requests.getFirst().job());
        spent |= reserver.hasBookedRivalOf(started.getFirst());
        outdated |= spent || reserver.anyLimited();
        return started.getFirst();
    }

    private void preempt(Turn turn, Place place, List<Request> requests) {
        int events = turn.eventCount();
        Objects.requireNonNull(preemptor).makeRoom(turn, place.job(), new Preemptor.Attempt() {
            @Override
            public @Nullable Slot fitWithout(Set<JobId> gone, Set<JobId> suspended) {
                plan.follow(turn.cluster(), turn.now());
                return fitter.fitWithout(requests.getFirst(), gone, suspended);
            }

            @Override
            public Job start(Slot slot) {
                plan.follow(turn.cluster(), turn.now());
                Job started = Pass.this.start(turn, requests, List.of(slot));
                candidates.follow(place.line());
                return started;
            }

            @Override
            public boolean beginEvicting() {
                Instant allowed = evictions.nextRound(place.job());
                lookAgainAt(allowed);
                if (allowed.isAfter(turn.now())) return false;
                evictions.countRound(place.job(), turn.now());
                return true;
            }

            @Override
            public void hold(Slot slot, Instant from) {
                plan.follow(turn.cluster(), turn.now());
                reserver.hold(place, slot.from(from));
                candidates.goOnBehind(place);
            }
        });
        plan.follow(turn.cluster(), turn.now());
        outdated |= turn.eventCount() > events;
    }
}
