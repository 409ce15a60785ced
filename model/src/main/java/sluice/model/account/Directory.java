package sluice.model.account;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;
import sluice.model.job.Job;
import sluice.model.job.Labels;

/** The account records as a tree, with what each association inherits. It is immutable. Names match in any case. */
public final class Directory {
    /** Users, and then accounts, each by name. */
    public static final Comparator<Association> SIBLING_ORDER = Comparator.comparing(Association::isAccount)
            .thenComparing(Association::account)
            .thenComparing(Association::user)
            .thenComparing(Association::partition);

    private final AccountRecords records;
    private final Map<String, Account> accounts = new HashMap<>();
    private final Map<String, AccountUser> users = new HashMap<>();
    private final Map<String, Qos> qos = new HashMap<>();
    private final Map<Holder, Association> associations = new HashMap<>();
    private final Map<String, List<Association>> children = new HashMap<>();

    /** The records must include the built-in ones. */
    public Directory(AccountRecords records) {
        this.records = records;
        records.accounts().forEach(each -> accounts.put(each.name(), each));
        records.users().forEach(each -> users.put(each.name(), each));
        records.qos().forEach(each -> qos.put(each.name(), each));
        for (Association each : records.associations()) {
            associations.put(each.holder(), each);
            children.computeIfAbsent(each.above(), _ -> new ArrayList<>()).add(each);
        }
        children.values().forEach(siblings -> siblings.sort(SIBLING_ORDER));
    }

    /** The form in which the name of an account, a user or a QOS is kept. */
    public static String canonical(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public AccountRecords records() {
        return records;
    }

    public @Nullable Account account(String name) {
        return accounts.get(canonical(name));
    }

    public @Nullable AccountUser user(String name) {
        return users.get(canonical(name));
    }

    public @Nullable Qos qos(@Nullable String name) {
        return name == null ? null : qos.get(canonical(name));
    }

    public @Nullable Association association(Holder holder) {
        return associations.get(holder);
    }

    /** The record of the same kind and key. */
    public @Nullable Entry current(Entry like) {
        return switch (like) {
            case Account account -> accounts.get(account.name());
            case AccountUser user -> users.get(user.name());
            case Association association -> associations.get(association.holder());
            case Qos quality -> qos.get(quality.name());
            default -> null;
        };
    }

    /** For each coordinator, the accounts that name them. */
    public Map<String, List<String>> accountsByCoordinator() {
        var named = new HashMap<String, List<String>>();
        for (Account account : records.accounts()) {
            account.coordinators()
                    .forEach(user ->
                            named.computeIfAbsent(user, _ -> new ArrayList<>()).add(account.name()));
        }
        return named;
    }

    /** One that has no record has one share and sets nothing. If it is an account's, it hangs from the root. */
    public Association orImplied(Holder holder) {
        Association known = association(holder);
        if (known != null) return known;
        return holder.member().isEmpty()
                ? Association.ofAccount(holder.name(), Account.ROOT)
                : Association.ofUser(holder.name(), holder.member(), holder.partition());
    }

    /** By the AdminLevel that sacctmgr gave them. A login in another case is another user. */
    public boolean isAdministrator(String user) {
        AccountUser known = users.get(user);
        return known != null && known.adminLevel() != AccountUser.AdminLevel.NONE;
    }

    public Association root() {
        return Objects.requireNonNull(association(Holder.account(Account.ROOT)));
    }

    public List<Association> children(Association association) {
        return association.isAccount()
                ? Collections.unmodifiableList(children.getOrDefault(association.account(), List.of()))
                : List.of();
    }

    /** It and all beneath it, each followed by its children. */
    public List<Association> subtree(Association top) {
        var all = new ArrayList<Association>();
        var ahead = new ArrayDeque<>(List.of(top));
        while (!ahead.isEmpty()) {
            all.add(ahead.pop());
            children(all.getLast()).reversed().forEach(ahead::push);
        }
        return all;
    }

    /** It and the accounts above it, the root last. */
    public List<Association> lineage(Association association) {
        var lineage = new ArrayList<>(List.of(association));
        while (!lineage.getLast().isRoot()) {
            lineage.add(orImplied(Holder.account(lineage.getLast().above())));
        }
        return lineage;
    }

    /** With the limits, priority and default QOS that it inherits, and plain names for the QOS that it may use. */
    public Association effective(Association association) {
        Long priority = null;
        String defaultQos = null;
        Caps caps = Caps.NONE;
        var allowed = new TreeSet<String>();
        for (Association level : lineage(association).reversed()) {
            if (level.priority() != null) priority = level.priority();
            if (level.defaultQos() != null) defaultQos = level.defaultQos();
            caps = level.caps().inheriting(caps);
            if (level.qos().stream().anyMatch(name -> name.equals(Association.unsigned(name)))) allowed.clear();
            for (String name : level.qos()) {
                if (name.startsWith("-")) allowed.remove(name.substring(1));
                else allowed.add(Association.unsigned(name));
            }
        }
        return association
                .with()
                .priority(priority)
                .defaultQos(defaultQos)
                .caps(caps)
                .qos(List.copyOf(allowed))
                .build();
    }

    /** The user's association with this account, that for the partition first; null if they have none. */
    public @Nullable Association membership(String user, String account, String partition) {
        Association own = association(Holder.user(canonical(account), canonical(user), canonical(partition)));
        return own != null ? own : association(Holder.user(canonical(account), canonical(user), ""));
    }

    /** The account of a job that names none. A user without one has that of their own name. */
    public String defaultAccount(String user) {
        AccountUser known = user(user);
        return known == null || known.defaultAccount().isEmpty() ? user : known.defaultAccount();
    }

    /**
     * What a job is charged to. Where associations are not required it may name any account, and that must not be a way
     * round limits or usage: it falls back on its owner's default association, or else on one that has no record.
     */
    public Association chargedTo(String user, String account, String partition) {
        Association member = membership(user, account, partition);
        if (member == null) member = membership(user, defaultAccount(user), partition);
        if (member != null) return member;
        return Association.ofUser(
                canonical(account(account) != null ? account : defaultAccount(user)), canonical(user), "");
    }

    public Association chargedTo(Job job, String partition) {
        String user = job.owner().name();
        return chargedTo(user, Objects.requireNonNullElse(job.spec().labels().account(), user), partition);
    }

    /** The QOS of a job that names none: the default, else the only one allowed, else {@code normal}. */
    public Qos defaultQos(Association association) {
        Association effective = effective(association);
        Qos chosen = qos(effective.defaultQos());
        if (chosen == null && effective.qos().size() == 1)
            chosen = qos(effective.qos().getFirst());
        return chosen != null ? chosen : Objects.requireNonNull(qos(Labels.DEFAULT_QOS));
    }

    /** One that names a QOS which does not exist has the rules of its default. */
    public Qos qosOf(Job job) {
        Qos named = qos(job.spec().labels().qos());
        return named != null ? named : defaultQos(chargedTo(job, job.partition()));
    }

    /** Whether the user coordinates this account, or one above it. */
    public boolean coordinates(String user, String account) {
        Association own = association(Holder.account(canonical(account)));
        return own != null
                && lineage(own).stream()
                        .map(level -> account(level.account()))
                        .anyMatch(each -> each != null && each.coordinators().contains(user));
    }
}
