package sluice.core.priority;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.state.Snapshot;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Consumption;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Share;

/**
 * Fair Tree. At each level siblings are sorted by their part of the shares over their part of the usage; users are ranked
 * as a walk in that order meets them, and a user's factor is their rank over the number of users.
 */
public final class ShareTree {
    private static final Comparator<Branch> USERS_FIRST =
            Comparator.comparing(branch -> branch.association, Directory.SIBLING_ORDER);

    private final Directory directory;
    private final Map<Holder, Branch> branches = new HashMap<>();
    private final Branch root;
    private int users;
    private int ranked;
    private int rank;

    private static final class Branch {
        final Association association;
        final @Nullable Branch parent;
        final List<Branch> children = new ArrayList<>();
        Amounts used = Amounts.NONE;
        double normalShares;
        double effectiveUsage = 1;
        double level;
        double factor;

        Branch(Association association, @Nullable Branch parent) {
            this.association = association;
            this.parent = parent;
        }

        boolean sharesParents() {
            return association.shares() == Association.PARENT_SHARES;
        }

        double usage() {
            return used.get(Amounts.BILLING);
        }

        /** An account with Fairshare=parent is passed over: its children compete with its siblings. */
        Stream<Branch> competitors() {
            return children.stream()
                    .flatMap(child -> child.association.isAccount() && child.sharesParents()
                            ? child.competitors()
                            : Stream.of(child));
        }
    }

    private ShareTree(Directory directory) {
        this.directory = directory;
        root = branch(directory.root());
        directory.subtree(directory.root()).forEach(this::branch);
    }

    /** Each association followed by its children, with those that only jobs and usage imply. */
    public static List<Share> of(Snapshot cluster, Instant now) {
        return of(cluster, now, List.of());
    }

    /** The same, with these associations even if they have neither a record, nor jobs, nor usage. */
    public static List<Share> of(Snapshot cluster, Instant now, List<Association> implied) {
        Ledger ledger = cluster.ledger();
        var tree = new ShareTree(ledger.directory());
        implied.forEach(tree::branch);
        ledger.liveTerms()
                .forEach(terms -> tree.branch(
                        ledger.directory().orImplied(terms.association().holder())));
        for (Consumption each : cluster.registry().unsorted(Consumption.class).toList()) {
            if (each.holder().kind() != Holder.Kind.ASSOCIATION) continue;
            Amounts used = each.usedAt(now, ledger.rules().halfLife(each.holder()));
            if (!used.isEmpty()) tree.upFrom(each.holder(), branch -> branch.used = branch.used.plus(used, 1));
        }
        return tree.ranked();
    }

    private Branch branch(Association association) {
        Branch known = branches.get(association.holder());
        if (known != null) return known;
        Branch parent = association.isRoot() ? null : branch(directory.orImplied(Holder.account(association.above())));
        var branch = new Branch(association, parent);
        branches.put(association.holder(), branch);
        if (parent != null) parent.children.add(branch);
        if (!association.isAccount()) users++;
        return branch;
    }

    private void upFrom(Holder holder, Consumer<Branch> change) {
        for (Branch branch = branch(directory.orImplied(holder)); branch != null; branch = branch.parent)
            change.accept(branch);
    }

    private List<Share> ranked() {
        branches.values().forEach(branch -> branch.children.sort(USERS_FIRST));
        rank(weighed(root), false);
        var rows = new ArrayList<Share>();
        list(root, rows);
        return rows;
    }

    /** Those who compete beneath an account, each with its level fair share. */
    private static List<Branch> weighed(Branch account) {
        List<Branch> siblings = account.competitors().toList();
        double shares = siblings.stream()
                .filter(each -> !each.sharesParents())
                .mapToDouble(each -> each.association.shares())
                .sum();
        for (Branch each : siblings) {
            each.effectiveUsage = account.usage() == 0 ? 0 : each.usage() / account.usage();
            if (each.sharesParents()) each.normalShares = account.normalShares;
            else each.normalShares = shares == 0 ? 0 : each.association.shares() / shares;
            if (each.sharesParents()) each.level = Double.POSITIVE_INFINITY;
            else each.level = each.normalShares == 0 ? 0 : each.normalShares / each.effectiveUsage;
        }
        return siblings;
    }

    /**
     * Equal users share a rank, and equal accounts pool their children. A user who equals an account shares a rank with
     * its best. {@code tied} says that the first user to be met shares the rank of the last. Returns whether it met any.
     */
    private boolean rank(List<Branch> siblings, boolean tied) {
        Map<Double, List<Branch>> byLevel = new TreeMap<>(Comparator.reverseOrder());
        siblings.forEach(each ->
                byLevel.computeIfAbsent(each.level, _ -> new ArrayList<>()).add(each));
        boolean anyRanked = false;
        for (List<Branch> equals : byLevel.values()) {
            boolean joins = tied && !anyRanked;
            var pooled = new ArrayList<Branch>();
            for (Branch each : equals) {
                if (each.association.isAccount()) {
                    pooled.addAll(weighed(each));
                } else {
                    if (!joins) rank = users - ranked;
                    each.factor = rank / (double) users;
                    ranked++;
                    joins = true;
                    anyRanked = true;
                }
            }
            anyRanked |= rank(pooled, joins);
        }
        return anyRanked;
    }

    private void list(Branch branch, List<Share> rows) {
        double normalUsage = root.usage() == 0 ? 0 : branch.usage() / root.usage();
        rows.add(new Share(
                branch.association,
                branch.used,
                branch.normalShares,
                normalUsage,
                branch.effectiveUsage,
                branch.factor));
        branch.children.forEach(child -> list(child, rows));
    }
}
