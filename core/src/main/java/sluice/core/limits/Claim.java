package sluice.core.limits;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.accounts.Tally;
import sluice.core.accounts.Tenancy;
import sluice.core.accounts.Terms;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.account.Amounts;
import sluice.model.account.Billing;
import sluice.model.account.Cap;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.Sharing;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.resource.Allocation;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.resource.Tres;
import sluice.model.size.Memory;
import sluice.model.time.TimeLimit;

/** What one job would take in one partition, to be held against its limits. */
final class Claim {
    /** What adding and taking away fractions may leave. */
    private static final double ROUNDING_ERROR = 1e-6;

    private final Job job;
    private final Terms terms;
    private final Partition partition;
    private final @Nullable Allocation allocation;
    private final Snapshot cluster;
    private final ClusterConfig config;
    private final Instant now;
    private final Amounts size;
    private final TimeLimit timeLimit;

    /** Without an allocation, it is the least that the job asks for. */
    Claim(Job job, Terms terms, Partition partition, @Nullable Allocation allocation, Snapshot cluster, Instant now) {
        this.job = job;
        this.terms = terms;
        this.partition = partition;
        this.allocation = allocation;
        this.now = now;
        this.cluster = cluster;
        config = cluster.config();
        size = sizeOf(allocation == null ? job.requested() : allocation.totals());
        timeLimit = Eligibility.limitIn(job.spec().timing(), partition);
    }

    static boolean countsDistinctNodes(Cap cap) {
        Limit limit = cap.limit();
        return cap.tres().equals(Amounts.NODE) && limit.measure() == Limit.Measure.TRES && isShared(limit);
    }

    @Nullable
    Block blocking(List<Terms.Bound> bounds, Ledger ledger) {
        for (Terms.Bound bound : bounds) {
            Holder holder = bound.holder();
            Amounts spent = bound.cap().limit().isBudget() ? ledger.spent(holder, now) : Amounts.NONE;
            Breach breach = breach(bound, ledger.tally(holder), spent);
            if (breach != null) return breach.block();
        }
        return null;
    }

    /** The first limit that it would break even if no other job had ever run. */
    @Nullable
    Breach alone() {
        for (Terms.Bound bound : terms.bounds()) {
            Breach breach = breach(bound, Tally.NONE, Amounts.NONE);
            if (breach != null) return breach;
        }
        return null;
    }

    /** The longest time limit that its limits for one job allow. */
    TimeLimit longest() {
        double minutes = TimeLimit.UNLIMITED.minutes();
        for (Terms.Bound bound : terms.bounds()) {
            Cap cap = bound.cap();
            boolean ofTime = cap.limit() == Limit.MAX_WALL || cap.limit() == Limit.MAX_TRES_MINS;
            if (ofTime && size.get(cap.tres()) > 0) minutes = Math.min(minutes, cap.value() / size.get(cap.tres()));
        }
        return new TimeLimit((int) Math.max(1, minutes));
    }

    private @Nullable Breach breach(Terms.Bound bound, Tally tally, Amounts spent) {
        Cap cap = bound.cap();
        Limit limit = cap.limit();
        double asked = size.get(cap.tres());
        if (limit == Limit.MIN_TRES) return asked < cap.value() && isFinal() ? new Breach(bound, 0, asked) : null;
        // A job that takes none of a resource is free of its limits, even those that were lowered beneath what is held.
        if (asked == 0 || limit.measure() == Limit.Measure.SUBMITTED) return null;
        if (limit.isBudget()) return overBudget(bound, tally, spent.get(cap.tres()) / 60, asked);
        double taken = isShared(limit) ? tally.held().get(cap.tres()) : 0;
        if (limit.scope() == Limit.Scope.NODE) {
            Tres.Type type = Amounts.typeOf(cap.tres());
            asked = type == Tres.Type.NODE || type == Tres.Type.LICENSE ? 0 : mostOnOneNode(cap.tres());
        } else if (countsDistinctNodes(cap)) {
            taken = tally.nodeCount();
            asked = allocation == null
                    ? fewestNewNodes(tally, cap)
                    : (double) allocation.nodeNames().stream()
                            .filter(node -> tally.nodes().get(node) == null)
                            .count();
        } else if (limit.measure() == Limit.Measure.TRES_MINUTES_LEFT) {
            taken = tally.secondsLeft(cap.tres(), now) / 60;
            asked *= minutes() * terms.qos().usageFactor();
        } else if (limit == Limit.MAX_WALL || limit == Limit.MAX_TRES_MINS) {
            asked *= timeLimit.isUnlimited() ? Double.POSITIVE_INFINITY : timeLimit.minutes();
        }
        return taken + asked > cap.value() + ROUNDING_ERROR ? new Breach(bound, taken, asked) : null;
    }

    /** Under {@code safe}, a job starts only if it and those that run can all reach their time limits. */
    private @Nullable Breach overBudget(Terms.Bound bound, Tally tally, double spentMinutes, double pace) {
        Cap cap = bound.cap();
        if (spentMinutes >= cap.value()) return new Breach(bound, spentMinutes, 0);
        if (!config.enforcement().safe()) return null;
        double taken = spentMinutes + tally.secondsLeft(cap.tres(), now) / 60;
        double asked = pace
                * minutes()
                * (terms.qos().has(Qos.Flag.USAGE_FACTOR_SAFE) ? terms.qos().usageFactor() : 1);
        return taken + asked > cap.value() + ROUNDING_ERROR ? new Breach(bound, taken, asked) : null;
    }

    /** It may share the nodes that are counted already, if the jobs that they are counted for leave it room. */
    private double fewestNewNodes(Tally tally, Cap cap) {
        double nodes = size.get(Amounts.NODE);
        if (takesWholeNodes()) return nodes;
        if (nodes > tally.nodeCount()) return nodes - tally.nodeCount();
        if (tally.nodeCount() < cap.value() || partition.sharing().mode() != Sharing.Mode.NO) return 0;
        List<NodeConfig> inUse = tally.nodes()
                .entries()
                .flatMap(each -> Stream.ofNullable(cluster.node(each.getKey())))
                .map(Node::config)
                .toList();
        Amounts room = Amounts.ofNodes(inUse, List.of()).plus(tally.held(), -1);
        return Stream.of(Amounts.CPU, "gres/" + Gres.GPU).allMatch(tres -> size.get(tres) <= room.get(tres)) ? 0 : 1;
    }

    private boolean takesWholeNodes() {
        return job.spec().resources().sharing() == Resources.Sharing.EXCLUSIVE
                || partition.exclusive()
                || config.wholeNodes();
    }

    /** Whether placing it cannot give it more. */
    private boolean isFinal() {
        Resources asked = job.spec().resources();
        Memory memory = asked.memory();
        boolean mayGrow =
                takesWholeNodes() || asked.maxNodes() > asked.minNodes() || (memory != null && memory.mib() == 0);
        return allocation != null || !mayGrow;
    }

    private double mostOnOneNode(String tres) {
        if (allocation == null)
            return Math.ceil(size.get(tres)
                    / Math.max(job.leastNodes(), job.spec().resources().maxNodes()));
        return allocation.shares().stream()
                .mapToDouble(share -> sizeOf(Totals.of(List.of(share))).get(tres))
                .max()
                .orElse(0);
    }

    private double minutes() {
        return timeLimit.isUnlimited() ? (double) Tenancy.ENDLESS.toMinutes() : timeLimit.minutes();
    }

    private Amounts sizeOf(Totals totals) {
        return Billing.size(totals, job.spec().resources().licences(), partition, config);
    }

    static boolean isShared(Limit limit) {
        return limit.scope() != Limit.Scope.JOB && limit.scope() != Limit.Scope.NODE;
    }
}
