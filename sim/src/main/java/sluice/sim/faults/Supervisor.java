package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.signal.Signals;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

/** Stands in for the C supervisor and the step's tasks. They have some work to do, and do none while suspended. */
final class Supervisor {
    private static final ExitStatus TERMINATED = new ExitStatus(0, Signals.TERM);

    private final NodeOrder.Launch launch;
    private final Clocks clocks;
    private final ExitStatus exit;
    private final int secondsToDie;
    private Instant ends;
    private @Nullable Instant deadline;
    private @Nullable Instant suspendedSince;
    private @Nullable StopCause stoppedFor;

    Supervisor(NodeOrder.Launch launch, Clocks clocks, Dice dice) {
        this.launch = launch;
        this.clocks = clocks;
        boolean hook = launch.key().step().isHook();
        ends = clocks.real().plusSeconds(dice.below(hook ? 10 : 200));
        exit = new ExitStatus(dice.oneIn(hook ? 30 : 4) ? 7 : 0, 0);
        secondsToDie = dice.below(30);
        deadline = hook ? null : launch.deadline();
    }

    void stop(StopCause cause) {
        if (stoppedFor != null || isDone()) return;
        stoppedFor = cause;
        suspendedSince = null;
        ends = clocks.real().plusSeconds(secondsToDie);
    }

    void pace(boolean suspended, @Nullable Instant newDeadline) {
        if (stoppedFor != null || isDone()) return;
        if (suspendedSince != null) ends = ends.plus(Duration.between(suspendedSince, clocks.real()));
        suspendedSince = suspended ? clocks.real() : null;
        deadline = newDeadline;
    }

    boolean isSuspended() {
        return suspendedSince != null;
    }

    /** Whether it has been told to stop, or has nothing left to do. */
    boolean isEnding() {
        return stoppedFor != null || isDone();
    }

    /** Its exit record, once it is over. */
    @Nullable
    StepEnded poll() {
        if (deadline != null && !deadline.isAfter(clocks.on(launch.node()))) stop(StopCause.TIME_LIMIT);
        if (!isDone()) return null;
        Instant at = clocks.on(launch.node(), ends);
        return new StepEnded(
                launch.node(), launch.key(), at, stoppedFor == null ? exit : TERMINATED, Usage.NONE, stoppedFor, null);
    }

    private boolean isDone() {
        return suspendedSince == null && !ends.isAfter(clocks.real());
    }
}
