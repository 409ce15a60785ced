package sluice.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.core.state.ReadyQueue;
import sluice.core.state.ReadyQueue.Place;
import sluice.core.state.State;
import sluice.core.state.Turn;

/**
 * Says when there is a {@link Pass}, and how deep it goes. Each change that could let a job start gets one over the front
 * of the queue. So that a long line of blocked jobs starves nothing behind it, the rest is gone through in rounds, a
 * stretch at a time, until a whole round has seen no change.
 */
public final class Scheduler {
    private static final Duration BETWEEN_STRETCHES = Duration.ofMillis(200);

    private Map<ReadyQueue.Shape, Verdict> verdicts = Map.of();
    private long opportunitiesSeen = -1;
    private long opportunitiesAtRoundStart;
    private @Nullable Instant stretchDue;

    /** How far the round has got; null between rounds. */
    private @Nullable Place reached;

    public void schedule(Turn turn) {
        State state = turn.state();
        boolean deeper = stretchDue != null && !stretchDue.isAfter(turn.now());
        if (opportunitiesSeen == state.opportunities() && !deeper) return;
        var pass = new Pass(turn);
        Place frontEnds = pass.walk(null);
        verdicts = pass.verdicts();
        if (frontEnds == null) {
            reached = null;
            stretchDue = null;
        } else if (deeper) {
            walkStretch(turn, pass, frontEnds);
        } else if (stretchDue == null) {
            stretchDue = turn.now().plus(BETWEEN_STRETCHES);
        }
        if (!pass.hasStartedEnough()) opportunitiesSeen = state.opportunities();
    }

    /** Null if only a change of the state can let a job start. */
    public @Nullable Instant nextDue(State state) {
        return opportunitiesSeen == state.opportunities() ? stretchDue : Instant.EPOCH;
    }

    /** Those on the front of the queue. */
    public Map<ReadyQueue.Shape, Verdict> verdicts() {
        return verdicts;
    }

    /** It goes on with the pass over the front, whose reservations it must respect. */
    private void walkStretch(Turn turn, Pass pass, Place frontEnds) {
        if (reached == null) opportunitiesAtRoundStart = turn.state().opportunities();
        reached = pass.walk(reached == null || Place.ORDER.compare(reached, frontEnds) < 0 ? frontEnds : reached);
        boolean settled =
                reached == null && opportunitiesAtRoundStart == turn.state().opportunities();
        stretchDue = settled ? null : turn.now().plus(BETWEEN_STRETCHES);
    }
}
