package sluice.controller;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.core.priority.Ranks;
import sluice.core.priority.ShareTree;
import sluice.core.state.Snapshot;
import sluice.model.account.AccountRecords;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.PriorityParts;
import sluice.model.account.Share;
import sluice.model.config.Access;
import sluice.model.user.Caller;

/** Accounts, shares and priorities, as much of them as PrivateData lets one caller see. */
record AccountReads(Caller caller, Snapshot cluster, Instant now) {
    /** The accounts above one that may be seen are listed too, since it inherits from them. */
    AccountRecords records() {
        Directory directory = cluster.ledger().directory();
        AccountRecords all = directory.records();
        if (!hides(Access.Private.ACCOUNTS) && !hides(Access.Private.USERS)) return all;
        var seen = new HashSet<Association>(List.of(directory.root()));
        for (Association each : all.associations()) {
            boolean hidden = each.isAccount() ? hides(Access.Private.ACCOUNTS) : hides(Access.Private.USERS);
            if (!hidden || concerns(each)) seen.addAll(directory.lineage(each));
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
        List<Share> rows =
                ShareTree.of(cluster, now, implied ? List.of(directory.chargedTo(user, user, "")) : List.of());
        return ShareTree.withTimeLeft(rows, cluster, now).stream()
                .filter(row -> !hides(Access.Private.USAGE) || concerns(row.association()))
                .toList();
    }

    /** A row for each partition of each job that waits only for its turn. */
    List<PriorityParts> priorities() {
        Ranks ranks = Ranks.of(cluster, now);
        return cluster.jobs().stream()
                .filter(job -> job.run() == null
                        && job.eligible() != null
                        && !job.eligible().isAfter(now))
                .filter(job -> !hides(Access.Private.JOBS) || caller.mayControl(job.owner()))
                .flatMap(job -> job.spec().partitions().stream().map(partition -> ranks.parts(job, partition)))
                .toList();
    }

    private boolean hides(Access.Private data) {
        return !caller.administrator() && cluster.config().access().hides(data);
    }

    private boolean concerns(Association association) {
        String user = caller.user().name();
        return association.user().equals(Directory.canonical(user))
                || cluster.ledger().directory().coordinates(user, association.account());
    }
}
