package sluice.core.accounts;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import sluice.core.state.Snapshot;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Consumption;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Load;
import sluice.model.config.Partition;
import sluice.model.job.Job;

/** Counts for every holder, with a limit or without, by going through all jobs. It is for readers, not for the scheduler. */
public final class Loads {
    private final Snapshot cluster;
    private final Directory directory;
    private final Map<Holder, Load> loads = new HashMap<>();
    private final Map<Holder, Set<String>> nodes = new HashMap<>();

    private Loads(Snapshot cluster) {
        this.cluster = cluster;
        directory = cluster.ledger().directory();
    }

    /** Those that have neither jobs nor usage are left out. As for limits, a node that jobs share is held once. */
    public static Map<Holder, Load> of(Snapshot cluster, Instant now) {
        var count = new Loads(cluster);
        for (Job job : cluster.jobs()) {
            if (job.ending() == null)
                count.holders(job)
                        .forEach(holder ->
                                count.add(new Load(holder, job.count(), Amounts.NONE, Amounts.NONE, Amounts.NONE)));
        }
        cluster.ledger().tenancies().forEach(tenancy -> {
            Amounts left = tenancy.charge()
                    .times((double) Math.max(0, tenancy.until().getEpochSecond() - now.getEpochSecond()));
            for (Holder holder : count.holders(tenancy.job())) {
                count.add(new Load(holder, 0, tenancy.size(), left, Amounts.NONE));
                count.nodes
                        .computeIfAbsent(holder, _ -> new HashSet<>())
                        .addAll(tenancy.job().nodes());
            }
        });
        for (Consumption each : cluster.registry().all(Consumption.class)) {
            Amounts used = each.usedAt(now, cluster.ledger().rules().halfLife(each.holder()));
            (each.holder().kind() == Holder.Kind.QOS ? Stream.of(each.holder()) : count.lineage(each.holder()))
                    .forEach(holder -> count.add(new Load(holder, 0, Amounts.NONE, Amounts.NONE, used)));
        }
        count.nodes.forEach((holder, names) -> count.loads.computeIfPresent(
                holder,
                (_, load) -> new Load(
                        holder,
                        load.submitted(),
                        load.held().with(Amounts.NODE, names.size()),
                        load.secondsLeft(),
                        load.used())));
        return count.loads;
    }

    private void add(Load load) {
        loads.merge(load.holder(), load, Load::plus);
    }

    private Set<Holder> holders(Job job) {
        var holders = new HashSet<Holder>();
        for (String name : Payer.of(job).partitions()) {
            Terms terms = cluster.ledger().terms(job, name);
            Association own = terms.association();
            lineage(own.holder()).forEach(holders::add);
            Partition partition = cluster.partition(name);
            Stream.concat(
                            Stream.of(terms.qos()),
                            Stream.ofNullable(partition == null ? null : directory.qos(partition.qos())))
                    .forEach(qos -> Stream.of(Limit.Scope.GROUP, Limit.Scope.USER, Limit.Scope.ACCOUNT)
                            .forEach(scope -> holders.add(Rulebook.holderIn(qos, scope, own))));
        }
        return holders;
    }

    private Stream<Holder> lineage(Holder holder) {
        return directory.lineage(directory.orImplied(holder)).stream().map(Association::holder);
    }
}
