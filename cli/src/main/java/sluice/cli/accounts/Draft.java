package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    private final Map<String, Entry> before;
    private final Map<String, Entry> now;
    private final List<Holder> clearedUsage = new ArrayList<>();

    /** What the caller is told before being asked. */
    final List<String> summary = new ArrayList<>();

    Draft(AccountRecords records) {
        read = new Directory(records);
        before = records.byPath();
        now = records.byPath();
    }

    /** As they were read. */
    Directory original() {
        return read;
    }

    AccountRecords records() {
        return AccountRecords.of(now.values());
    }

    @Nullable
    Account account(String name) {
        return (Account) now.get(Entries.pathOf(new Account(name, "", "", List.of())));
    }

    @Nullable
    AccountUser user(String name) {
        return (AccountUser) now.get(Entries.pathOf(new AccountUser(name, "", AccountUser.AdminLevel.NONE)));
    }

    @Nullable
    Association association(String account, String user, String partition) {
        return (Association) now.get(Entries.pathOf(Association.ofUser(account, user, partition)));
    }

    @Nullable
    Qos qos(String name) {
        return (Qos) now.get(Entries.pathOf(Qos.named(name)));
    }

    void put(Entry entry) {
        now.put(Entries.pathOf(entry), entry);
    }

    void remove(Entry entry) {
        now.remove(Entries.pathOf(entry));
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
        return new Command.EditAccounts(differing(before, now), differing(now, before), List.copyOf(clearedUsage));
    }

    private static AccountRecords differing(Map<String, Entry> these, Map<String, Entry> others) {
        return AccountRecords.of(these.entrySet().stream()
                .filter(each -> !each.getValue().equals(others.get(each.getKey())))
                .map(Map.Entry::getValue)
                .toList());
    }
}
