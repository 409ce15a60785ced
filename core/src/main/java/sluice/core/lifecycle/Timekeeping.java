package sluice.core.lifecycle;

import java.time.Instant;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.dependency.Dependencies;
import sluice.core.preemption.Eviction;
import sluice.core.state.Alarms;
import sluice.core.state.Turn;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.step.StopCause;

/** Does what has fallen due. Each case saves the job, which sets its next alarm. */
public final class Timekeeping {
    private Timekeeping() {}

    public static void catchUp(Turn turn) {
        Alarms alarms = turn.state().alarms();
        for (var alarm = alarms.next(); alarm != null && !alarm.at().isAfter(turn.now()); alarm = alarms.next()) {
            Job job = Objects.requireNonNull(turn.cluster().job(alarm.job()));
            if (job.run() == null) wakeWaiting(turn, job);
            else wakeRunning(turn, job);
        }
    }

    private static void wakeWaiting(Turn turn, Job job) {
        if (isDue(turn, Alarms.lastChance(job.spec().timing()))) {
            Ending ending = Ending.of(JobState.DEADLINE, turn.now())
                    .withReason(Reason.DEADLINE)
                    .withExit(new ExitStatus(1, 0));
            Stopping.stop(turn, job, ending, StopCause.CANCELLED, null);
        } else {
            Dependencies.review(turn, job);
        }
    }

    private static void wakeRunning(Turn turn, Job job) {
        if (isDue(turn, job.graceEnds())) {
            Eviction.finish(turn, job, ExitStatus.SUCCESS);
            return;
        }
        Instant cutOff = Alarms.cutOff(job, turn.config());
        if (cutOff != null && isDue(turn, cutOff)) {
            Stopping.timeOut(turn, job, cutOff);
            return;
        }
        Run run = Objects.requireNonNull(job.run());
        Set<Run.Notice> given = EnumSet.noneOf(Run.Notice.class);
        given.addAll(run.noticesGiven());
        for (Run.Notice notice : Run.Notice.values()) {
            if (!isDue(turn, Alarms.noticeDue(job, notice))) continue;
            given.add(notice);
            switch (notice) {
                case WARNING_SIGNAL ->
                    Signalling.warn(
                            turn,
                            job,
                            Objects.requireNonNull(job.spec().timing().warning()));
                case MAIL_AT_50 -> Mailing.ofTask(turn, job, Mail.Type.TIME_LIMIT_50);
                case MAIL_AT_80 -> Mailing.ofTask(turn, job, Mail.Type.TIME_LIMIT_80);
                case MAIL_AT_90 -> Mailing.ofTask(turn, job, Mail.Type.TIME_LIMIT_90);
            }
        }
        turn.save(job.withRun(run.withNoticesGiven(given)));
    }

    private static boolean isDue(Turn turn, @Nullable Instant moment) {
        return moment != null && !moment.isAfter(turn.now());
    }
}
