package sluice.controller;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.core.accounts.Loads;
import sluice.core.priority.Ranks;
import sluice.core.priority.ShareTree;
import sluice.core.state.Snapshot;
import sluice.model.account.AccountRecords;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Load;
import sluice.model.account.PriorityParts;
import sluice.model.account.Share;
import sluice.model.config.Access;
import sluice.model.user.Caller;

/** Accounts, shares and priorities, as much of them as PrivateData lets one caller see. */
record AccountReads(Caller caller, Snapshot cluster, Ranks ranks, Instant now) {
    /** The accounts above one that may be seen are listed too, since it inherits from them. */
    AccountRecords records() {
        Directory directory = cluster.ledger().directory();
        AccountRecords all = directory.records();
        if (!hides(Access.Private.ACCOUNTS) && !hides(Access.Private.USERS)) return all;
        var seen = new HashSet<Association>(List.of(directory.root()));
        for (Association each : all.associations()) {
            boolean hidden = each.isAccount() ? hides(Access.Private.ACCOUNTS) : hides(Access.Private.USERS);
            if (!hidden || concerns(each.holder())) seen.addAll(directory.lineage(each));
        }
        Set<String> accounts = seen.stream().map(Association::account).collect(Collectors.toSet());
        Set<String> users = seen.stream().map(Association::user).collect(Collectors.toSet());
        return new AccountRecords(
                all.accounts().stream()
                        .filter(each -> accounts.contains(each.name()))
                        .toList(),
                all.users().stream().filter(each -> users.contains(each.name())).toList(),
                all.associations().stream().filter(seen::contains).toList(),
                all.qos());
    }

    List<Share> shares() {
        Directory directory = cluster.ledger().directory();
        String user = caller.user().name();
        boolean implied =
                directory.user(user) == null && !cluster.config().enforcement().associations();
        return ShareTree.of(cluster, now, implied ? List.of(directory.chargedTo(user, user, "")) : List.of()).stream()
                .filter(row -> !hides(Access.Private.USAGE)
                        || concerns(row.association().holder()))
                .toList();
    }

    List<Load> loads() {
        return Loads.of(cluster, now).values().stream()
                .filter(load -> !hides(Access.Private.USAGE) || concerns(load.holder()))
                .sorted(Comparator.comparing(load -> load.holder().key()))
                .toList();
    }

    /** A row for each partition of each job that waits only for its turn. */
    List<PriorityParts> priorities() {
        var privacy = new Privacy(caller, hides(Access.Private.JOBS));
        return cluster.jobs().stream()
                .filter(job -> job.run() == null
                        && job.eligible() != null
                        && !job.eligible().isAfter(now))
                .filter(privacy::shows)
                .map(privacy::of)
                .flatMap(job -> job.spec().partitions().stream().map(partition -> ranks.parts(job, partition)))
                .toList();
    }

    private boolean hides(Access.Private data) {
        return !caller.administrator() && cluster.config().access().hides(data);
    }

    private boolean concerns(Holder holder) {
        String user = caller.user().name();
        Directory directory = cluster.ledger().directory();
        return switch (holder.kind()) {
            case ASSOCIATION ->
                holder.member().equals(Directory.canonical(user)) || directory.coordinates(user, holder.name());
            case USER_IN_QOS -> holder.member().equals(Directory.canonical(user));
            case ACCOUNT_IN_QOS -> directory.coordinates(user, holder.member());
            case QOS -> false;
        };
    }
}
