package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Integrity;
import sluice.model.account.Qos;

/** {@code sacctmgr modify ENTITY [where] CONDITIONS set SETTINGS}, with the two parts in either order. */
final class Modifying {
    private final Desk desk;
    private final Draft draft;
    private final Filter filter;
    private final List<Word> settings;
    private boolean changesQosLists;

    private Modifying(Desk desk, Draft draft, Filter filter, List<Word> settings) {
        this.desk = desk;
        this.draft = draft;
        this.filter = filter;
        this.settings = settings;
    }

    static void modify(Desk desk, Entity entity, List<Word> words) {
        var conditions = new ArrayList<Word>();
        var settings = new ArrayList<Word>();
        List<Word> part = conditions;
        for (Word word : words) {
            if (word.text().equalsIgnoreCase("set")) part = settings;
            else if (word.text().equalsIgnoreCase("where")) part = conditions;
            else part.add(word);
        }
        Filter filter = new Filter(entity).read(conditions);
        if (settings.isEmpty()) throw Exit.verbatim(1, " You didn't give me anything to set");
        desk.change(draft -> {
            var modifying = new Modifying(desk, draft, filter, settings);
            switch (entity) {
                case ACCOUNT -> modifying.accounts();
                case USER -> modifying.users();
                case QOS -> modifying.qos();
                case CLUSTER ->
                    modifying.associations(
                            modifying.read(Assignments.Subject.CLUSTER),
                            List.of(draft.original().root()),
                            "cluster defaults for");
                case ASSOCIATION, COORDINATOR, TRES ->
                    throw Desk.unsupported("Modifying this", "Modify an account, a user, a qos or the cluster.");
            }
            if (draft.summary.isEmpty() || !filter.selects(desk.config())) throw desk.nothing("Nothing modified");
            if (modifying.changesQosLists) modifying.checkDefaultQos();
        });
    }

    static void checkMembers(Desk desk, Draft draft, List<String> users, String account) {
        var outside = new LinkedHashSet<>(users);
        draft.records().associations().stream()
                .filter(each -> each.account().equals(account))
                .forEach(each -> outside.remove(each.user()));
        if (outside.isEmpty()) return;
        throw Exit.verbatim(
                1,
                Stream.concat(
                                Stream.of(
                                        " Can't modify because these users aren't associated with new default account '"
                                                + account + "'..."),
                                outside.stream().map(user -> "  U = " + user + " C = " + desk.clusterName()))
                        .toArray(String[]::new));
    }

    private Assignments read(Assignments.Subject subject) {
        return new Assignments(subject, settings, draft, desk.config());
    }

    private void accounts() {
        Assignments assignments = read(Assignments.Subject.ACCOUNT);
        Directory directory = draft.original();
        List<Association> places = directory.subtree(directory.root()).stream()
                .filter(each -> each.isAccount() && filter.selects(each, directory, false))
                .filter(each -> filter.selects(Objects.requireNonNull(directory.account(each.account()))))
                .toList();
        if (assignments.changesAccounts()) {
            places.forEach(
                    each -> draft.put(assignments.applyTo(Objects.requireNonNull(directory.account(each.account())))));
            draft.say(
                    " Modified accounts...",
                    places.stream().map(Association::account).toList());
        }
        associations(assignments, places, "account");
    }

    private void users() {
        Assignments assignments = read(Assignments.Subject.USER);
        desk.imply(draft, filter.list(Filter.By.USER));
        Directory directory = draft.directory();
        List<Association> places = directory.subtree(directory.root()).stream()
                .filter(each -> !each.isAccount() && filter.selects(each, directory, false))
                .filter(each -> filter.selects(Objects.requireNonNull(directory.user(each.user()))))
                .toList();
        if (assignments.changesUsers()) {
            Set<String> placed = places.stream().map(Association::user).collect(Collectors.toSet());
            List<AccountUser> users = directory.records().users().stream()
                    .filter(user ->
                            filter.selects(user) && (!filter.narrowsAssociations() || placed.contains(user.name())))
                    .toList();
            List<String> names = users.stream().map(AccountUser::name).toList();
            if (assignments.defaultAccount != null) checkMembers(desk, draft, names, assignments.defaultAccount);
            users.forEach(user -> draft.put(assignments.applyTo(user)));
            draft.say(" Modified users...", names);
        }
        associations(assignments, places, "user");
    }

    private void associations(Assignments assignments, List<Association> places, String kind) {
        List<String> described = places.stream().map(desk::describe).toList();
        if (assignments.changesAssociations()) {
            for (Association each : places) {
                Association changed = assignments.applyTo(each);
                draft.put(changed);
                changesQosLists |= !changed.qos().equals(each.qos())
                        || !Objects.equals(changed.defaultQos(), each.defaultQos())
                        || !changed.parent().equals(each.parent());
            }
            draft.say(" Modified " + kind + " associations...", described);
        }
        if (assignments.clearsUsage) {
            places.forEach(each -> draft.clearUsage(each.holder()));
            draft.say(" Cleared the usage of...", described);
        }
    }

    private void qos() {
        var assignments = new QosAssignments(settings, desk.config());
        List<Qos> chosen = draft.original().records().qos().stream()
                .filter(filter::selects)
                .toList();
        for (Qos qos : chosen) {
            draft.put(assignments.applyTo(qos));
            if (assignments.clearsUsage) draft.clearUsage(Holder.qos(qos.name()));
        }
        draft.say(" Modified qos...", chosen.stream().map(Qos::name).toList());
    }

    /** Only what this change breaks counts: as in Slurm, a user may be added with a default that is opened to them later. */
    private void checkDefaultQos() {
        Directory old = draft.original();
        var directory = Integrity.checkTree(draft.records());
        var lines = new ArrayList<String>();
        for (Association each : directory.records().associations()) {
            if (each.isAccount() || hasItsDefault(directory, each) || !hasItsDefault(old, old.orImplied(each.holder())))
                continue;
            lines.add("  DefQOS = %-10s %s".formatted(directory.effective(each).defaultQos(), desk.describe(each)));
        }
        if (lines.isEmpty()) return;
        lines.addFirst(" These associations don't have access to their default qos.");
        throw Exit.verbatim(1, lines.toArray(String[]::new))
                .explained("Give them access with QOS+=, or another DefaultQOS.");
    }

    private static boolean hasItsDefault(Directory directory, Association association) {
        Association effective = directory.effective(association);
        return effective.defaultQos() == null || effective.qos().contains(effective.defaultQos());
    }
}
