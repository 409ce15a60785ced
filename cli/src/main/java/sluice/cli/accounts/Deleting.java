package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Qos;

/** {@code sacctmgr delete}. Whatever named a deleted record stops naming it. */
final class Deleting {
    private final Desk desk;
    private final Draft draft;
    private final Directory directory;
    private final Filter filter;

    private Deleting(Desk desk, Draft draft, Filter filter) {
        this.desk = desk;
        this.draft = draft;
        this.filter = filter;
        directory = draft.original();
    }

    static void delete(Desk desk, Entity entity, List<Word> words) {
        Filter filter = new Filter(entity).read(words);
        if (!filter.picksAmong()) throw Exit.verbatim(1, " No conditions given to remove, not executing.");
        desk.change(draft -> {
            var deleting = new Deleting(desk, draft, filter);
            switch (entity) {
                case ACCOUNT -> deleting.accounts();
                case USER -> deleting.users();
                case QOS -> deleting.qos();
                case COORDINATOR -> deleting.coordinators();
                case ASSOCIATION, CLUSTER, TRES ->
                    throw Desk.unsupported("Deleting this", "Delete an account, a user, a qos or a coordinator.");
            }
            if (draft.summary.isEmpty() || !filter.selects(desk.config())) throw desk.nothing("Nothing deleted");
        });
    }

    /** Leaves no user with a default account that is not theirs, and no coordinator who is not a user. */
    private void tidy() {
        AccountRecords left = draft.records();
        Map<String, List<String>> accountsOf = left.associations().stream()
                .collect(Collectors.groupingBy(
                        Association::user, Collectors.mapping(Association::account, Collectors.toList())));
        for (AccountUser user : left.users()) {
            List<String> accounts = accountsOf.getOrDefault(user.name(), List.of(""));
            // PrivateData may hide the default association, which is then still there.
            boolean lost = draft.original().account(user.defaultAccount()) != null
                    && !accounts.contains(user.defaultAccount());
            if (!lost) continue;
            draft.put(user.withDefaultAccount(accounts.getFirst()));
            if (!accounts.getFirst().isEmpty())
                draft.say(" The default account of " + user.name() + " becomes " + accounts.getFirst() + ".");
        }
        for (Account account : left.accounts()) {
            draft.put(account.withCoordinators(account.coordinators().stream()
                    .filter(user -> draft.user(user) != null || draft.original().user(user) == null)
                    .toList()));
        }
    }

    /** With the accounts and users' associations beneath them. */
    private void accounts() {
        var gone = new LinkedHashSet<Association>();
        for (Association each : directory.subtree(directory.root())) {
            if (!each.isAccount()
                    || !filter.selects(each, directory, false)
                    || !filter.selects(Objects.requireNonNull(directory.account(each.account())))) continue;
            if (each.isRoot()) throw Exit.verbatim(1, " You are not allowed to remove the root account.");
            gone.addAll(directory.subtree(each));
        }
        gone.forEach(draft::remove);
        List<String> names = gone.stream()
                .filter(Association::isAccount)
                .map(Association::account)
                .toList();
        names.forEach(name -> draft.remove(Objects.requireNonNull(directory.account(name))));
        draft.say(" Deleting accounts...", names);
        draft.say(
                " Deleting user associations...",
                gone.stream()
                        .filter(each -> !each.isAccount())
                        .map(desk::describe)
                        .toList());
        if (!gone.isEmpty()) tidy();
    }

    /** A user goes with their last association. */
    private void users() {
        List<Association> gone = directory.subtree(directory.root()).stream()
                .filter(each -> !each.isAccount() && filter.selects(each, directory, false))
                .filter(each -> filter.selects(Objects.requireNonNull(directory.user(each.user()))))
                .toList();
        gone.forEach(draft::remove);
        Set<String> touched = gone.stream().map(Association::user).collect(Collectors.toSet());
        Set<String> placed =
                draft.records().associations().stream().map(Association::user).collect(Collectors.toSet());
        boolean narrowed = filter.narrowsAssociations();
        List<AccountUser> users = directory.records().users().stream()
                .filter(user -> filter.selects(user)
                        && !placed.contains(user.name())
                        && (!narrowed || touched.contains(user.name())))
                .toList();
        users.forEach(draft::remove);
        if (narrowed)
            draft.say(
                    " Deleting user associations...",
                    gone.stream().map(desk::describe).toList());
        draft.say(
                narrowed ? " Deleting users (No Associations)..." : " Deleting users...",
                users.stream().map(AccountUser::name).toList());
        if (!draft.summary.isEmpty()) tidy();
    }

    private void qos() {
        List<Qos> gone =
                directory.records().qos().stream().filter(filter::selects).toList();
        List<String> names = gone.stream().map(Qos::name).toList();
        gone.forEach(draft::remove);
        for (Qos qos : draft.records().qos()) {
            draft.put(qos.withPreempt(
                    qos.preempt().stream().filter(name -> !names.contains(name)).toList()));
        }
        for (Association each : directory.records().associations()) {
            String defaultQos = each.defaultQos();
            draft.put(each.withQos(each.qos().stream()
                            .filter(item -> !names.contains(Association.unsigned(item)))
                            .toList())
                    .withDefaultQos(defaultQos != null && names.contains(defaultQos) ? null : defaultQos));
        }
        draft.say(" Deleting QOS(s)...", names);
    }

    private void coordinators() {
        var removed = new ArrayList<String>();
        for (Account account : directory.records().accounts()) {
            if (!filter.selects(account)) continue;
            var kept = new ArrayList<String>();
            for (String user : account.coordinators()) {
                if (filter.allows(Filter.By.USER, user))
                    removed.add("U = %-9s A = %-10s".formatted(user, account.name()));
                else kept.add(user);
            }
            draft.put(account.withCoordinators(kept));
        }
        draft.say(" Removed Coordinators (sub accounts not listed)...", removed);
    }
}
