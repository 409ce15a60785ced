package sluice.model.account;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import sluice.model.event.Entry;
import sluice.model.job.Labels;

/** Some or all of what sacctmgr keeps. */
public record AccountRecords(
        List<Account> accounts, List<AccountUser> users, List<Association> associations, List<Qos> qos) {
    public static final AccountRecords NONE = of(List.of());

    /** What every cluster has from the start. These may be changed, but not deleted. */
    public static final AccountRecords BUILT_IN = of(List.of(
            new Account(Account.ROOT, "default root account", Account.ROOT, List.of()),
            new AccountUser(Account.ROOT, Account.ROOT, AccountUser.AdminLevel.ADMINISTRATOR),
            Association.ofAccount(Account.ROOT, "").withId(1).withQos(List.of(Labels.DEFAULT_QOS)),
            Association.ofUser(Account.ROOT, Account.ROOT, "").withId(2),
            Qos.named(Labels.DEFAULT_QOS).withId(1).withDescription("Normal QOS default")));

    public static AccountRecords of(Collection<? extends Entry> entries) {
        return new AccountRecords(
                only(Account.class, entries),
                only(AccountUser.class, entries),
                only(Association.class, entries),
                only(Qos.class, entries));
    }

    public List<Entry> entries() {
        return Stream.of(accounts, users, associations, qos)
                .<Entry>flatMap(List::stream)
                .toList();
    }

    /** Without the records of {@code removed}, and then with those of {@code saved} in place of any of their keys. */
    public AccountRecords edited(AccountRecords removed, AccountRecords saved) {
        return new AccountRecords(
                edited(accounts, removed.accounts, saved.accounts, Account::name),
                edited(users, removed.users, saved.users, AccountUser::name),
                edited(associations, removed.associations, saved.associations, Association::holder),
                edited(qos, removed.qos, saved.qos, Qos::name));
    }

    public int size() {
        return accounts.size() + users.size() + associations.size() + qos.size();
    }

    private static <T> List<T> edited(List<T> all, List<T> removed, List<T> saved, Function<T, Object> key) {
        if (removed.isEmpty() && saved.isEmpty()) return all;
        var byKey = new LinkedHashMap<Object, T>();
        all.forEach(each -> byKey.put(key.apply(each), each));
        removed.forEach(each -> byKey.remove(key.apply(each)));
        saved.forEach(each -> byKey.put(key.apply(each), each));
        return List.copyOf(byKey.values());
    }

    private static <T> List<T> only(Class<T> kind, Collection<? extends Entry> entries) {
        return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
