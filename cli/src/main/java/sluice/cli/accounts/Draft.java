package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.event.Entries;
import sluice.model.event.Entry;

/** The account records as one command changes them, before anything is sent. */
final class Draft {
    private final Directory read;
    private final Map<String, Entry> saved = new LinkedHashMap<>();
    private final Map<String, Entry> removed = new LinkedHashMap<>();
    private final List<Holder> clearedUsage = new ArrayList<>();

    /** What the caller is told before being asked. */
    final List<String> summary = new ArrayList<>();

    Draft(AccountRecords records) {
        read = new Directory(records);
    }

    /** As they were read. */
    Directory original() {
        return read;
    }

    /** As they are now. */
    Directory directory() {
        return saved.isEmpty() && removed.isEmpty() ? read : new Directory(records());
    }

    AccountRecords records() {
        return read.records().edited(AccountRecords.of(removed.values()), AccountRecords.of(saved.values()));
    }

    @Nullable
    Account account(String name) {
        return (Account) current(new Account(name, "", "", List.of()));
    }

    @Nullable
    AccountUser user(String name) {
        return (AccountUser) current(new AccountUser(name, "", AccountUser.AdminLevel.NONE));
    }

    @Nullable
    Association association(String account, String user, String partition) {
        return (Association) current(Association.ofUser(account, user, partition));
    }

    @Nullable
    Qos qos(String name) {
        return (Qos) current(Qos.named(name));
    }

    void put(Entry entry) {
        removed.remove(Entries.pathOf(entry));
        if (entry.equals(read.current(entry))) saved.remove(Entries.pathOf(entry));
        else saved.put(Entries.pathOf(entry), entry);
    }

    void remove(Entry entry) {
        saved.remove(Entries.pathOf(entry));
        if (read.current(entry) != null) removed.put(Entries.pathOf(entry), entry);
    }

    void clearUsage(Holder holder) {
        clearedUsage.add(holder);
    }

    /** A new account under a parent. As in Slurm, its organization is its parent's name, or its own under the root. */
    void addAccount(String name, String parent) {
        put(new Account(name, name, parent.equals(Account.ROOT) ? name : parent, List.of()));
        put(Association.ofAccount(name, parent));
    }

    /** Gives a user who has no record the association that their jobs are charged to. */
    void addImplied(String login) {
        String name = Directory.canonical(login);
        if (user(name) != null) return;
        if (account(name) == null) addAccount(name, Account.ROOT);
        put(new AccountUser(name, name, AccountUser.AdminLevel.NONE));
        put(Association.ofUser(name, name, ""));
    }

    void say(String line) {
        summary.add(line);
    }

    void say(String heading, List<String> items) {
        if (items.isEmpty()) return;
        summary.add(heading);
        items.forEach(item -> summary.add("  " + item));
    }

    Command.EditAccounts command() {
        List<Entry> before = Stream.concat(removed.values().stream(), saved.values().stream())
                .flatMap(entry -> Stream.ofNullable(read.current(entry)))
                .toList();
        return new Command.EditAccounts(
                AccountRecords.of(before), AccountRecords.of(saved.values()), List.copyOf(clearedUsage));
    }

    private @Nullable Entry current(Entry like) {
        String path = Entries.pathOf(like);
        return removed.containsKey(path) ? null : saved.containsKey(path) ? saved.get(path) : read.current(like);
    }
}
