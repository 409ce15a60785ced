package sluice.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.core.plan.Plan;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.core.state.State;
import sluice.core.state.Turn;

/**
 * Says when there is a {@link Pass}, and how far it goes in one turn. Each change that could let a job start gets one.
 * Budgets count work and not time, so the same inputs give the same starts. After a costly turn the scheduler rests, and
 * starts only jobs that overtake nobody, which leaves the writer most of its time however long the queue is.
 */
public final class Scheduler {
    /** In the units of {@link Plan#work}: some milliseconds. */
    private static final long BUDGET = 30_000;

    private static final long BUDGET_AT_REST = 5_000;

    /** For a pass that goes on down a long queue. It has no front to try again, so its turns can be short. */
    private static final long BUDGET_OF_A_STRETCH = 8_000;

    private static final long REST_NANOS_PER_UNIT = 800;
    private static final Duration MAX_REST = Duration.ofMillis(900);

    private @Nullable Plan plan;
    private @Nullable Pass pass;
    private Evictions evictions = new Evictions();
    private long opportunitiesSeen = -1;
    private Instant restsUntil = Instant.EPOCH;
    private @Nullable Instant due;

    /**
     * The pass is in the middle of its reservations, and goes on whatever has happened meanwhile: on a busy cluster it
     * would otherwise never get to backfill. Another follows it.
     */
    private boolean reserving;

    /** The pass has had a full turn, which did not reach the end of the queue. */
    private boolean descending;

    private long workInOneGo;

    /** How far a queue that is too long for one turn has been tried. Each new pass tries its front, and goes on here. */
    private @Nullable Place reached;

    public void schedule(Turn turn) {
        State state = turn.state();
        ReadyQueue ready = state.ready();
        boolean reordered = !reserving && ready.orderBy(ready.ranks().refreshed(turn.cluster(), turn.now()));
        long changes = state.opportunities() - opportunitiesSeen;
        // An expired pass sets no alarm, which would be a tick for as long as a job is overdue. The next turn replaces
        // it.
        boolean called = due == null ? pass != null && pass.hasExpired(turn.now()) : !due.isAfter(turn.now());
        if (changes == 0 && !reordered && !called) return;
        List<Place> arrivals = ready.takeArrivals();
        due = null;
        if (ready.isEmpty()) {
            pass = null;
            reserving = false;
        } else {
            Plan current = currentPlan(turn);
            boolean holds = pass != null && !reordered && changes == arrivals.size() && pass.takeIn(arrivals);
            descending &= holds;
            if (pass == null || (!holds && !reserving)) pass = new Pass(current, ready, evictions);
            else if (!holds) pass.outdate();
            if (turn.now().isBefore(restsUntil) && isYetToReach(arrivals)) due = restsUntil;
            else run(turn, pass);
            ready.takeArrivals();
        }
        opportunitiesSeen = state.opportunities();
    }

    /** Null if only a change of the state can let a job start. */
    public @Nullable Instant nextDue(State state) {
        if (opportunitiesSeen != state.opportunities()) return Instant.EPOCH;
        Instant reorder = state.ready().isEmpty() ? null : state.ready().ranks().expires();
        return due == null || (reorder != null && reorder.isBefore(due)) ? reorder : due;
    }

    private boolean isYetToReach(List<Place> arrivals) {
        return descending && reached != null && arrivals.stream().allMatch(reached::isAheadOf);
    }

    private void run(Turn turn, Pass running) {
        Instant now = turn.now();
        long before = running.work();
        Pass.Progress progress =
                now.isBefore(restsUntil) ? running.run(turn, BUDGET_AT_REST, false) : runFully(turn, running);
        workInOneGo = running.work() - before + (reserving ? workInOneGo : 0);
        reserving = progress == Pass.Progress.RESERVING;
        if (!reserving && !now.isBefore(restsUntil) && (workInOneGo >= BUDGET || progress == Pass.Progress.OUT_OF_WORK))
            restsUntil = now.plusNanos(Math.min(MAX_REST.toNanos(), workInOneGo * REST_NANOS_PER_UNIT));
        boolean another = running.isOutdated() || running.candidates().hasSkipped();
        if (progress == Pass.Progress.DONE ? another : running.isOutdated() && !reserving) pass = null;
        due = switch (progress) {
            case OUT_OF_STARTS, RESERVING -> now;
            case OUT_OF_WORK -> restsUntil;
            case DONE -> another ? now : running.relents();
        };
    }

    private Pass.Progress runFully(Turn turn, Pass running) {
        Pass.Progress progress = descending ? Pass.Progress.OUT_OF_WORK : running.run(turn, BUDGET, true);
        if (progress == Pass.Progress.OUT_OF_WORK) {
            if (reached != null) running.candidates().skipTo(reached);
            progress = running.run(turn, descending ? BUDGET_OF_A_STRETCH : BUDGET, true);
            reached = running.candidates().position();
        }
        if (progress == Pass.Progress.DONE) reached = null;
        descending = progress == Pass.Progress.OUT_OF_WORK;
        return progress;
    }

    /** What a plan has learnt holds only for one configuration, and while time goes forward. */
    @SuppressWarnings("ReferenceEquality") // The state makes one table for each configuration.
    private Plan currentPlan(Turn turn) {
        if (plan == null
                || plan.table() != turn.state().nodeTable()
                || turn.now().isBefore(plan.now())) {
            plan = new Plan(turn.state().nodeTable(), turn.cluster(), turn.now());
            pass = null;
            evictions = new Evictions();
            restsUntil = Instant.EPOCH;
        }
        plan.follow(turn.cluster(), turn.now());
        return plan;
    }
}
