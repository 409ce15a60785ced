package sluice.core.explain;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import sluice.core.limits.Limits;
import sluice.core.schedule.Inquiry;
import sluice.core.state.Eligibility;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Timing;
import sluice.model.query.Diagnosis.Alternative;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

/**
 * Finds the largest requests that would start now in a job's place. Each amount is turned down alone; only if none of
 * those helps are several turned down together. Whatever is offered has been tried on the plan.
 */
final class Alternatives {
    private static final int MAX_OFFERED = 4;
    /** So that an offer of time still holds when the user has read it. */
    private static final Duration TIME_TO_ACT = Duration.ofMinutes(1);

    private final Snapshot cluster;
    private final Inquiry inquiry;
    private final Job job;
    private final Instant now;
    private final List<Dial> dials;

    Alternatives(Snapshot cluster, Inquiry inquiry, Job job, Instant now) {
        this.cluster = cluster;
        this.inquiry = inquiry;
        this.job = job;
        this.now = now;
        dials = Dial.of(job.spec());
    }

    List<Alternative> find(List<String> openPartitions) {
        var found = new ArrayList<Alternative>();
        for (int i = 0; i < dials.size(); i++) {
            long[] values = dials.stream().mapToLong(Dial::asked).toArray();
            values[i] = dials.get(i).least();
            if (starts(values)) found.add(describe(raise(values, i)));
        }
        long[] least = dials.stream().mapToLong(Dial::least).toArray();
        if (found.isEmpty() && starts(least)) {
            for (int i = dials.size() - 1; i >= 0; i--) raise(least, i);
            found.add(describe(least));
        }
        openPartitions.stream()
                .filter(name -> !job.spec().partitions().contains(name)
                        && starts(job.spec().withPartitions(List.of(name))))
                .findFirst()
                .ifPresent(name ->
                        found.add(new Alternative(List.of("--partition=" + name), List.of("Partition=" + name))));
        return found.stream()
                .filter(each -> !each.options().isEmpty())
                .limit(MAX_OFFERED)
                .toList();
    }

    /** Turns one dial up as far as the job still starts. */
    private long[] raise(long[] values, int dial) {
        long good = values[dial];
        for (long most = dials.get(dial).asked(); good < most; ) {
            values[dial] = good + (most - good + 1) / 2;
            if (starts(values)) good = values[dial];
            else most = values[dial] - 1;
        }
        values[dial] = good;
        return values;
    }

    private boolean starts(long[] values) {
        JobSpec spec = job.spec();
        for (int i = 0; i < values.length; i++) spec = dials.get(i).turn(spec, values[i]);
        TimeLimit limit = spec.timing().limit();
        if (limit.equals(job.spec().timing().limit()) || limit.minutes() <= 2) return starts(spec);
        Timing padded = spec.timing().withLimit(new TimeLimit(limit.duration().plus(TIME_TO_ACT)));
        return starts(spec) && (overLimits(spec.withTiming(padded)) || starts(spec.withTiming(padded)));
    }

    /** A partition's MaxTime and an account's MaxWall do not shrink while the user reads. */
    private boolean overLimits(JobSpec spec) {
        Job changed = changed(spec);
        return Eligibility.usablePartitions(changed, cluster).stream()
                .allMatch(partition -> Limits.blocking(changed, partition, cluster, now) != null);
    }

    private Job changed(JobSpec spec) {
        return job.withSpec(spec).withLeastNodes(Math.max(1, spec.resources().minNodes()));
    }

    private boolean starts(JobSpec spec) {
        Resources asked = spec.resources();
        if (asked.tasks() > 0 && asked.tasks() < asked.minNodes()) return false;
        if (asked.maxNodes() > 0 && asked.maxNodes() < asked.requiredNodes().size()) return false;
        Job changed = changed(spec);
        try {
            return Eligibility.obstacle(changed, cluster, now) == null && inquiry.wouldStartNow(List.of(changed));
        } catch (Refused _) {
            return false;
        }
    }

    private Alternative describe(long[] values) {
        var options = new ArrayList<String>();
        var settings = new ArrayList<String>();
        for (int i = 0; i < values.length; i++) {
            Dial dial = dials.get(i);
            if (values[i] == dial.asked()) continue;
            options.add(dial.option().apply(values[i]));
            if (dial.setting() != null) settings.add(dial.setting().apply(values[i]));
        }
        return new Alternative(options, settings.size() == options.size() ? settings : List.of());
    }
}
