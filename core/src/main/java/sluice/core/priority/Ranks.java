package sluice.core.priority;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Snapshot;
import sluice.model.account.Amounts;
import sluice.model.account.Consumption;
import sluice.model.account.PriorityParts;
import sluice.model.config.ClusterConfig;
import sluice.model.config.PriorityConfig;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.Standing;

/**
 * The priorities as of one moment. It is immutable, so it orders a queue for as long as it is kept, and no priority is
 * stored with a job. Jobs of equal priority go by {@link #seniority}.
 */
public final class Ranks {
    /** For a cluster without weights: by nice value alone. */
    public static final Ranks ARRIVAL = new Ranks(null, Instant.EPOCH, Instant.EPOCH, Instant.EPOCH, Ranks.class);

    /** What every job has without weights: room for the usual nice values below it, and for fixed priorities above. */
    private static final long BASE_PRIORITY = 10_000;

    /** Before PriorityCalcPeriod is up, ranks are made anew only so often, for each job and association, that ranking stays a small part of the work. */
    private static final Duration REST_PER_RECORD = Duration.ofNanos(100_000);

    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final @Nullable Factors factors;
    private final Instant made;
    private final Instant restsUntil;
    private final Instant expires;
    private final Object usageVersion;

    private Ranks(@Nullable Factors factors, Instant made, Instant restsUntil, Instant expires, Object usageVersion) {
        this.factors = factors;
        this.made = made;
        this.restsUntil = restsUntil;
        this.expires = expires;
        this.usageVersion = usageVersion;
    }

    public static Ranks of(Snapshot cluster, Instant now) {
        PriorityConfig config = cluster.config().priority();
        if (!config.isWeighted()) return ARRIVAL;
        long records = (long) cluster.jobs().size()
                + cluster.ledger().directory().records().associations().size();
        return new Ranks(
                new Factors(cluster, now),
                now,
                now.plus(REST_PER_RECORD.multipliedBy(records)),
                now.plus(config.calcPeriod()),
                cluster.registry().version(Consumption.class));
    }

    /** The very same, unless the rules have changed, or it has rested and a second has passed or a job started or ended. */
    @SuppressWarnings("ReferenceEquality") // A version stands for its entries by its identity.
    public Ranks refreshed(Snapshot cluster, Instant now) {
        if (factors == null || !factors.follows(cluster.ledger().rules())) return of(cluster, now);
        if (expires() == null) return this;
        boolean newUsage = usageVersion != cluster.registry().version(Consumption.class);
        boolean worthIt = now.isAfter(restsUntil) && (newUsage || now.isAfter(made.plus(FRESH_FOR)));
        return worthIt || !now.isBefore(expires) || now.isBefore(made) ? of(cluster, now) : this;
    }

    /** When it must be made anew even if nothing has happened; null if time does not change it. */
    public @Nullable Instant expires() {
        return factors != null && factors.changeWithTime() ? expires : null;
    }

    /** The highest over its partitions. It may be out of Slurm's range, so that nice values tell even at its ends. */
    public long priority(Job job) {
        Standing standing = job.spec().standing();
        if (standing.priority() > 0) return standing.priority();
        long highest = factors == null ? BASE_PRIORITY : 0;
        if (factors != null) {
            for (String partition : job.spec().partitions()) highest = Math.max(highest, factors.sum(job, partition));
        }
        return highest + standing.siteFactor() - job.spec().nice();
    }

    /** As commands show it: 0 if it is held. */
    public long shown(Job job) {
        return job.hold() != Hold.NONE ? 0 : Math.clamp(priority(job), 1, Standing.MAX_PRIORITY);
    }

    public PriorityParts parts(Job job, String partition) {
        long priority = shown(job.withSpec(job.spec().withPartitions(List.of(partition))));
        return factors == null || job.spec().standing().priority() > 0
                ? new PriorityParts(job, partition, priority, 0, 0, 0, 0, 0, 0, Amounts.NONE)
                : factors.parts(job, partition, priority);
    }

    /** Lowest first. Among jobs that differ in nothing else, one that is more senior never has a lower priority. */
    public static long seniority(Job job, ClusterConfig config) {

        boolean byAge = config.priority().isWeighted() && config.priority().ageWeight() > 0;
        return byAge
                ? ChronoUnit.MICROS.between(Instant.EPOCH, place(job, config).since())
                : job.spec().standing().turn(job.family());
    }

    public static Standing.Place place(Job job, ClusterConfig config) {
        Standing.Place given = job.spec().standing().place();
        if (given != null) return given;
        Instant eligible = job.eligible();
        boolean always = config.priority().flags().contains(PriorityConfig.Flag.ACCRUE_ALWAYS);
        return new Standing.Place(
                job.spec().standing().turn(job.family()), always || eligible == null ? job.submitted() : eligible);
    }
}
