package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import sluice.cli.command.Exit;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Integrity;
import sluice.model.account.Qos;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** {@code sacctmgr add}. What exists already is left as it is. */
final class Adding {
    private static final String NOTHING = "Nothing new added.";

    private final Desk desk;
    private final Draft draft;
    private final Filter names;
    private final List<Word> settings = new ArrayList<>();

    private Adding(Desk desk, Draft draft, Entity entity, List<Word> words) {
        this.desk = desk;
        this.draft = draft;
        Set<Filter.By> naming = switch (entity) {
            case USER, COORDINATOR ->
                Set.of(Filter.By.NAME, Filter.By.USER, Filter.By.ACCOUNT, Filter.By.CLUSTER, Filter.By.PARTITION);
            case ACCOUNT -> Set.of(Filter.By.NAME, Filter.By.ACCOUNT, Filter.By.CLUSTER);
            default -> Set.of(Filter.By.NAME, Filter.By.CLUSTER);
        };
        names = new Filter(entity);
        for (Word word : words) {
            if (word.text().equalsIgnoreCase("set")) continue;
            if (Filter.keyOf(word).filter(naming::contains).isPresent()) names.read(List.of(word));
            else settings.add(word);
        }
    }

    static void add(Desk desk, Entity entity, List<Word> words) {
        desk.change(draft -> {
            var adding = new Adding(desk, draft, entity, words);
            if (!adding.names.selects(desk.config())) {
                throw Exit.verbatim(
                                1,
                                " This cluster '"
                                        + adding.names.list(Filter.By.CLUSTER).getFirst() + "' doesn't exist.")
                        .explained("The only cluster here is " + desk.clusterName()
                                + "; ClusterName in slurm.conf names it.");
            }
            switch (entity) {
                case ACCOUNT -> adding.accounts();
                case USER -> adding.users();
                case QOS -> adding.qos();
                case COORDINATOR -> adding.coordinators();
                case CLUSTER -> adding.cluster();
                case ASSOCIATION, TRES -> throw Entity.unsupported("add", Directory.canonical(entity.name()));
            }
        });
    }

    private void accounts() {
        var assignments = new Assignments(Assignments.Subject.ACCOUNT, settings, draft, desk.config());
        List<String> fresh = required(Filter.By.ACCOUNT, "account to add").stream()
                .filter(name -> draft.account(name) == null)
                .toList();
        String parent = Objects.requireNonNullElse(assignments.parent, Account.ROOT);
        if (fresh.isEmpty()) throw desk.nothing(NOTHING);
        if (draft.account(parent) == null)
            throw Exit.verbatim(1, " Parent account '" + parent + "' doesn't exist on cluster " + desk.clusterName());
        for (String name : fresh) {
            draft.addAccount(name, parent);
            draft.put(assignments.applyTo(Objects.requireNonNull(draft.account(name))));
            draft.put(assignments.applyTo(Association.ofAccount(name, parent)));
        }
        draft.say(" Adding Account(s)", fresh);
        draft.say(
                " Associations",
                fresh.stream()
                        .map(name -> "A = %-10s C = %-10s".formatted(name, desk.clusterName()))
                        .toList());
        saySettings();
    }

    private void users() {
        var assignments = new Assignments(Assignments.Subject.USER, settings, draft, desk.config());
        List<String> users = required(Filter.By.USER, "user to add");
        String defaultAccount = assignments.defaultAccount;
        List<String> accounts = defaultAccount != null && !names.has(Filter.By.ACCOUNT)
                ? List.of(defaultAccount)
                : required(Filter.By.ACCOUNT, "account to add user to");
        accounts.forEach(this::checkAccount);
        List<String> partitions = names.has(Filter.By.PARTITION) ? names.list(Filter.By.PARTITION) : List.of("");
        var added = new ArrayList<String>();
        for (String user : users) {
            for (String account : accounts) {
                for (String partition : partitions) {
                    if (draft.association(account, user, partition) != null) continue;
                    if (added.size() == Integrity.MAX_RECORDS)
                        throw new Refused(
                                Code.OVER_LIMIT, "These are more than " + Integrity.MAX_RECORDS + " associations.", "");
                    draft.put(assignments.applyTo(Association.ofUser(account, user, partition)));
                    added.add("U = %-9s A = %-10s C = %-10s".formatted(user, account, desk.clusterName())
                            + (partition.isEmpty() ? "" : " P = " + partition));
                }
            }
        }
        if (added.isEmpty()) throw desk.nothing(NOTHING);
        draft.say(
                " Adding User(s)",
                users.stream().filter(user -> draft.user(user) == null).toList());
        draft.say(" Associations", added);
        saySettings();
        for (String name : users) {
            AccountUser user = Objects.requireNonNullElse(
                    draft.user(name), new AccountUser(name, "", AccountUser.AdminLevel.NONE));
            draft.put(assignments.applyTo(
                    user.defaultAccount().isEmpty() ? user.withDefaultAccount(accounts.getFirst()) : user));
            if (draft.original().user(name) == null
                    && desk.context.cluster().users().user(name).isEmpty())
                draft.say(" Warning: this machine has no user " + name + ".");
        }
        if (defaultAccount != null) Modifying.checkMembers(desk, draft, users, defaultAccount);
    }

    private void qos() {
        var assignments = new QosAssignments(settings, desk.config());
        List<String> fresh = required(Filter.By.QOS, "qos to add").stream()
                .filter(name -> draft.original().qos(name) == null)
                .toList();
        if (fresh.isEmpty()) throw desk.nothing(NOTHING);
        fresh.forEach(name -> draft.put(assignments.applyTo(Qos.named(name))));
        draft.say(" Adding QOS(s)", fresh);
        saySettings();
    }

    private void coordinators() {
        if (!settings.isEmpty()) throw settings.getFirst().unknownOption();
        List<String> users = required(Filter.By.USER, "user to make a coordinator");
        List<String> accounts = required(Filter.By.ACCOUNT, "account to coordinate");
        for (String name : accounts) {
            Account account = checkAccount(name);
            draft.put(account.withCoordinators(Stream.concat(account.coordinators().stream(), users.stream())
                    .distinct()
                    .sorted()
                    .toList()));
        }
        draft.say(" Adding Coordinator User(s)", users);
        draft.say(" To Account(s) and all sub-accounts", accounts);
    }

    /** The cluster is there from the start. Set-up scripts add it first, and must not fail for that. */
    private void cluster() {
        required(Filter.By.CLUSTER, "cluster to add");
        draft.put(new Assignments(Assignments.Subject.CLUSTER, settings, draft, desk.config())
                .applyTo(draft.original().root()));
        draft.say(" This cluster " + desk.clusterName() + " already exists.  Not adding.");
        saySettings();
    }

    private Account checkAccount(String name) {
        Account account = draft.account(name);
        if (account != null) return account;
        throw Exit.verbatim(1, " This account '" + name + "' doesn't exist.")
                .explained("Add it first, with sacctmgr add account.");
    }

    private List<String> required(Filter.By by, String what) {
        List<String> list = names.list(by);
        if (list.isEmpty() || list.contains("")) throw Exit.verbatim(1, " Need name of " + what + ".");
        return list;
    }

    private void saySettings() {
        draft.say(
                " Settings",
                settings.stream()
                        .map(word -> "%-15s = %s".formatted(word.key(), word.value()))
                        .toList());
    }
}
