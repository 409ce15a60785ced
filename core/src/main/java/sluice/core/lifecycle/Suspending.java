package sluice.core.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sluice.core.state.Turn;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Run;

/** Freezes a job's processes and thaws them. The time between does not count against its limit. */
public final class Suspending {
    private Suspending() {}

    public static void suspend(Turn turn, Job job, boolean byScheduler) {
        Run run = Objects.requireNonNull(job.run());
        Instant since = nowButNotBefore(turn, run.started().plus(run.suspendedFor()));
        Starting.pace(turn, turn.save(job.withPhase(new Phase.Suspended(run, since, byScheduler))));
    }

    public static void resume(Turn turn, Job job) {
        var suspended = (Phase.Suspended) job.phase();
        Run run = suspended.run();
        Run resumed = run.withSuspendedFor(
                run.suspendedFor().plus(Duration.between(suspended.since(), nowButNotBefore(turn, suspended.since()))));
        Starting.pace(turn, turn.save(job.withPhase(new Phase.Running(resumed))));
    }

    /** The clock may have been set back. */
    private static Instant nowButNotBefore(Turn turn, Instant earliest) {
        return turn.now().isBefore(earliest) ? earliest : turn.now();
    }
}
