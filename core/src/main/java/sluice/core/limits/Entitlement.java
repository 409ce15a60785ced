package sluice.core.limits;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.accounts.Terms;
import sluice.core.state.Eligibility;
import sluice.core.state.Snapshot;
import sluice.model.account.Directory;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Labels;
import sluice.model.job.Standing;
import sluice.model.job.Timing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.time.TimeLimit;

/** What accounts and QOS make of a new or changed job, before it is queued. It emits nothing. */
public final class Entitlement {
    private static final Set<Qos.Flag> EXEMPTIONS =
            Set.of(Qos.Flag.PARTITION_TIME_LIMIT, Qos.Flag.PARTITION_MAX_NODES, Qos.Flag.PARTITION_MIN_NODES);

    private Entitlement() {}

    /** The job with its account, its QOS and a time limit that they allow. It is refused if no partition could run it. */
    public static Job grant(Job asked, List<Partition> partitions, Snapshot cluster, Instant now) {
        Job labelled = labelled(asked, partitions.getFirst(), cluster);
        Ledger ledger = cluster.ledger();
        List<Partition> open = partitions.stream()
                .filter(each -> ledger.terms(labelled, each.name()).bar() == null)
                .toList();
        if (open.isEmpty()) {
            Terms.Bar bar = Objects.requireNonNull(
                    ledger.terms(labelled, partitions.getFirst().name()).bar());
            if (!bar.isOfPartition() || cluster.config().enforcePartitionLimits()) throw new Refused(bar.refusal());
            open = partitions;
        }
        Terms terms = ledger.terms(labelled, open.getFirst().name());
        checkReservation(labelled, terms.qos());
        Job job = shortened(exempted(labelled, terms.qos()), open.getFirst(), cluster, now);
        checkAlone(job, open, cluster, now);
        return job;
    }

    /** Why a job that was let in cannot run, however few others there are; empty if it can. */
    public static List<String> hints(Job job, Snapshot cluster, Instant now) {
        var causes = new ArrayList<String>();
        for (String name : job.spec().partitions()) {
            Terms terms = cluster.ledger().terms(job, name);
            Terms.Bar bar = terms.bar();
            Partition partition = Objects.requireNonNull(cluster.partition(name));
            Breach breach =
                    terms.bounds().isEmpty() ? null : new Claim(job, terms, partition, null, cluster, now).alone();
            if (bar != null) causes.add(bar.refusal().cause());
            else if (breach != null) causes.add(breach.sentence());
            else return List.of();
        }
        return List.of(causes.getFirst() + " The job will wait until that changes.");
    }

    /** A waiting job with a time limit that its limits allow, if it left that to the cluster. */
    public static Job fitted(Job job, Snapshot cluster, Instant now) {
        Partition partition = cluster.partition(job.spec().partitions().getFirst());
        return partition == null ? job : shortened(job, partition, cluster, now);
    }

    /** Refuses a job whose account or QOS its owner, or this partition, may not use. */
    public static void checkOpen(Job job, String partition, Snapshot cluster) {
        Terms.Bar bar = cluster.ledger().terms(job, partition).bar();
        if (bar != null) throw new Refused(bar.refusal());
    }

    /** Refuses new jobs that together would be more than may be submitted. */
    public static void checkCount(List<Job> jobs, Ledger ledger) {
        Ledger counted = ledger;
        for (Job job : jobs) counted = checkCount(null, job, counted);
    }

    /** The same for a job that takes the place of {@code old}. Returns the ledger with it. */
    public static Ledger checkCount(@Nullable Job old, Job job, Ledger ledger) {
        if (!ledger.rules().limitsSubmissions()) return ledger;
        Ledger next = ledger.with(old, job);
        for (String partition : job.spec().partitions()) {
            for (Terms.Bound bound : next.terms(job, partition).bounds()) {
                if (bound.cap().limit().measure() != Limit.Measure.SUBMITTED) continue;
                long before = ledger.tally(bound.holder()).submitted();
                long after = next.tally(bound.holder()).submitted();
                if (after > before && after > bound.cap().value()) {
                    throw refusal(
                            new Breach(bound, (double) before, (double) (after - before)),
                            "Submit fewer, or wait for some to end.");
                }
            }
        }
        return next;
    }

    private static Job labelled(Job job, Partition partition, Snapshot cluster) {
        Directory directory = cluster.ledger().directory();
        Labels labels = job.spec().labels();
        String user = job.owner().name();
        String account = Objects.requireNonNullElseGet(labels.account(), () -> directory.defaultAccount(user));
        if (directory.account(account) != null) account = Directory.canonical(account);
        String qos = labels.qos();
        if (qos == null)
            qos = directory
                    .defaultQos(directory.chargedTo(user, account, partition.name()))
                    .name();
        else if (directory.qos(qos) != null) qos = Directory.canonical(qos);
        return job.withSpec(job.spec().withLabels(labels.withAccount(account).withQos(qos)));
    }

    private static void checkReservation(Job job, Qos qos) {
        if (!qos.has(Qos.Flag.REQUIRES_RESERVATION) || job.spec().labels().reservation() != null) return;
        throw new Refused(
                Code.INVALID_QOS, "QOS " + qos.name() + " is only for jobs in a reservation.", "Add --reservation.");
    }

    private static Job exempted(Job job, Qos qos) {
        Standing standing = job.spec().standing();
        Set<Qos.Flag> exemptions =
                qos.flags().stream().filter(EXEMPTIONS::contains).collect(Collectors.toUnmodifiableSet());
        return exemptions.equals(standing.exemptions())
                ? job
                : job.withSpec(job.spec().withStanding(standing.withExemptions(exemptions)));
    }

    /** A job that named no time limit, or gave a --time-min that allows it, gets the longest that it may have. */
    private static Job shortened(Job job, Partition partition, Snapshot cluster, Instant now) {
        Terms terms = cluster.ledger().terms(job, partition.name());
        if (terms.bounds().isEmpty()) return job;
        TimeLimit longest = new Claim(job, terms, partition, null, cluster, now).longest();
        Timing timing = job.spec().timing();
        TimeLimit least = timing.leastLimit();
        boolean willing = least == null ? !timing.limitAsked() : least.compareTo(longest) <= 0;
        if (!willing || Eligibility.limitIn(timing, partition).compareTo(longest) <= 0) return job;
        return job.withSpec(job.spec().withTiming(timing.limitedTo(longest)));
    }

    private static void checkAlone(Job job, List<Partition> partitions, Snapshot cluster, Instant now) {
        Breach breach = null;
        for (Partition partition : partitions.reversed()) {
            Terms terms = cluster.ledger().terms(job, partition.name());
            breach = terms.denies() ? new Claim(job, terms, partition, null, cluster, now).alone() : null;
            if (breach == null) return;
        }
        if (breach != null) throw refusal(breach, "sacctmgr show qos and sacctmgr show assoc list the limits.");
    }

    private static Refused refusal(Breach breach, String remedy) {
        return new Refused(Code.ACCOUNTING_POLICY, breach.reason().text() + ": " + breach.sentence(), remedy);
    }
}
