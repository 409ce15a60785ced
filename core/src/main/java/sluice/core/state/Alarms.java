package sluice.core.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.preemption.Precedence;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Preemption;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Timing;
import sluice.model.signal.WarningSignal;
import sluice.model.time.TimeLimit;

/** The next moment at which the passing of time alone changes each job. They follow from the jobs, so none is stored. */
public final class Alarms {
    private final Map<JobId, Alarm> byJob = new HashMap<>();
    private final NavigableSet<Alarm> byTime = new TreeSet<>();

    public record Alarm(Instant at, JobId job) implements Comparable<Alarm> {
        @Override
        public int compareTo(Alarm other) {
            int byTime = at.compareTo(other.at);
            return byTime != 0 ? byTime : job.compareTo(other.job);
        }
    }

    public @Nullable Alarm next() {
        return byTime.isEmpty() ? null : byTime.first();
    }

    /** The last moment at which a waiting job can start and still meet its deadline. */
    public static @Nullable Instant lastChance(Timing timing) {
        Instant deadline = timing.deadline();
        if (deadline == null) return null;
        TimeLimit least = timing.leastLimit() == null && timing.limitAsked() ? timing.limit() : timing.leastLimit();
        return deadline.minus(least == null || least.isUnlimited() ? Duration.ofMinutes(1) : least.duration());
    }

    /** When a running job is stopped: its limit, and the cluster's grace beyond it. */
    public static @Nullable Instant cutOff(Job job, ClusterConfig config) {
        Instant falls = job.limitFalls();
        return falls == null ? null : falls.plus(config.overTimeLimit());
    }

    /** When a running job is to get this notice; null if it has had it, or wants none. */
    public static @Nullable Instant noticeDue(Job job, Run.Notice notice) {
        Instant falls = job.limitFalls();
        if (falls == null || Objects.requireNonNull(job.run()).noticesGiven().contains(notice)) return null;
        Duration limit = job.spec().timing().limit().duration();
        Set<Mail.Type> mail = job.spec().mail().types();
        WarningSignal warning = job.spec().timing().warning();
        return switch (notice) {
            case WARNING_SIGNAL -> warning == null ? null : falls.minusSeconds(warning.secondsBefore());
            case MAIL_AT_50 -> mail.contains(Mail.Type.TIME_LIMIT_50) ? falls.minus(limit.dividedBy(2)) : null;
            case MAIL_AT_80 -> mail.contains(Mail.Type.TIME_LIMIT_80) ? falls.minus(limit.dividedBy(5)) : null;
            case MAIL_AT_90 -> mail.contains(Mail.Type.TIME_LIMIT_90) ? falls.minus(limit.dividedBy(10)) : null;
        };
    }

    void reset(Job job, Snapshot cluster, Instant now) {
        ClusterConfig config = cluster.config();
        Alarm old = byJob.remove(job.id());
        if (old != null) byTime.remove(old);
        var moments = new ArrayList<@Nullable Instant>();
        if (job.phase() instanceof Phase.Pending) {
            Instant begin = job.spec().timing().begin();
            if (begin != null && begin.isAfter(now)) moments.add(begin);
            moments.add(lastChance(job.spec().timing()));
            job.dependency().conditions().forEach(condition -> moments.add(condition.due()));
        } else if (job.phase() instanceof Phase.Running && !job.configuring()) {
            moments.add(cutOff(job, config));
            if (config.preemption().type() != Preemption.Type.NONE) {
                Instant exemptUntil = new Precedence(cluster).exemptUntil(job);
                if (exemptUntil.isAfter(now)) moments.add(exemptUntil);
            }
            for (Run.Notice notice : Run.Notice.values()) moments.add(noticeDue(job, notice));
        }
        if (job.ending() == null) moments.add(job.graceEnds());
        Instant first = null;
        for (Instant moment : moments) if (moment != null && (first == null || moment.isBefore(first))) first = moment;
        if (first == null) return;
        var alarm = new Alarm(first, job.id());
        byJob.put(job.id(), alarm);
        byTime.add(alarm);
    }
}
