package sluice.core.limits;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.accounts.Terms;
import sluice.core.state.Snapshot;
import sluice.model.account.Holder;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.resource.Allocation;

/**
 * Holds placed jobs against their limits, with the preemptors that wait for their victims counted as running. Were another
 * job to take such a one's part of a limit, its victims would have gone for nothing, and it might evict that job too.
 * One thread owns it.
 */
public final class Earmarks {
    private final List<Job> preemptors = new ArrayList<>();
    /** The preemptors' limits. They bind whoever counts towards them, even if another limit replaces them for that job. */
    private final Map<Holder, Set<Terms.Bound>> bounds = new HashMap<>();

    private @Nullable Counted counted;

    /** The ledger of a snapshot, with so many of the preemptors in it. */
    private record Counted(Ledger actual, int preemptors, Ledger ledger) {}

    public void add(Job preemptor, Allocation room, Snapshot cluster, Instant now) {
        List<Terms.Bound> own =
                cluster.ledger().terms(preemptor, room.partition()).bounds();
        if (own.isEmpty()) return;
        preemptors.add(running(preemptor, room, now));
        for (Terms.Bound bound : own)
            if (Claim.isShared(bound.cap().limit()))
                bounds.computeIfAbsent(bound.holder(), _ -> new LinkedHashSet<>())
                        .add(bound);
    }

    /** By what was found for each component, which may be more than it asked for, with all of them counted together. */
    public @Nullable Block blocking(List<Job> components, List<Allocation> found, Snapshot cluster, Instant now) {
        Ledger ledger = ledger(cluster);
        for (int i = 0; i < components.size(); i++) {
            Job job = components.get(i);
            Allocation allocation = found.get(i);
            Terms terms = ledger.terms(job, allocation.partition());
            List<Terms.Bound> binding = binding(terms);
            if (!binding.isEmpty()) {
                Partition partition = Objects.requireNonNull(cluster.partition(allocation.partition()));
                Block block = new Claim(job, terms, partition, allocation, cluster, now).blocking(binding, ledger);
                if (block != null) return block;
            }
            if (i + 1 < components.size()) ledger = ledger.with(cluster.job(job.id()), running(job, allocation, now));
        }
        return null;
    }

    private List<Terms.Bound> binding(Terms terms) {
        if (bounds.isEmpty()) return terms.bounds();
        var all = new LinkedHashSet<>(terms.bounds());
        for (Holder holder : terms.counted()) all.addAll(bounds.getOrDefault(holder, Set.of()));
        return List.copyOf(all);
    }

    @SuppressWarnings("ReferenceEquality") // A ledger is immutable, and far too large to compare.
    private Ledger ledger(Snapshot cluster) {
        Ledger actual = cluster.ledger();
        if (preemptors.isEmpty()) return actual;
        Counted sofar = counted != null && counted.actual() == actual ? counted : new Counted(actual, 0, actual);
        Ledger ledger = sofar.ledger();
        for (Job job : preemptors.subList(sofar.preemptors(), preemptors.size()))
            ledger = ledger.with(cluster.job(job.id()), job);
        counted = new Counted(actual, preemptors.size(), ledger);
        return ledger;
    }

    private static Job running(Job job, Allocation allocation, Instant now) {
        return job.withPhase(new Phase.Running(Run.starting(allocation, now)));
    }
}
