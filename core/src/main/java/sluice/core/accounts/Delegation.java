package sluice.core.accounts;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.command.Command;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * What somebody who is no administrator may change: their own default account and, as a coordinator, what is beneath their
 * accounts, within what those have themselves.
 */
record Delegation(String user, Directory old, Directory next) {
    void check(Command.EditAccounts edit) {
        if (!edit.clearedUsage().isEmpty()) throw Refusals.administratorsOnly("clear usage");
        for (AccountRecords records : List.of(edit.before(), edit.after())) {
            if (!records.qos().isEmpty()) throw Refusals.administratorsOnly("change a QOS");
            records.accounts().forEach(account -> checkCoordinated(account.name()));
            records.users().forEach(each -> checkUser(each.name()));
        }
        edit.before().associations().forEach(each -> checkCoordinated(each.above()));
        edit.after().associations().forEach(this::checkWithinParent);
    }

    /** A new account counts as the nearest above it that was there before. */
    private void checkCoordinated(String account) {
        String known = account;
        while (old.account(known) == null && next.account(known) != null)
            known = next.orImplied(Holder.account(known)).parent();
        if (old.coordinates(user, known)) return;
        throw new Refused(
                Code.ACCESS_DENIED,
                "Only an administrator, or a coordinator of "
                        + (known.isEmpty() ? "a higher account" : "account " + known) + ", may make this change.",
                "Ask one of them.");
    }

    private void checkUser(String name) {
        AccountUser before = old.user(name);
        AccountUser after = next.user(name);
        if (levelOf(before) != levelOf(after)) throw Refusals.administratorsOnly("change an AdminLevel");
        if (name.equals(user) && before != null && after != null && isMember(name, after.defaultAccount())) return;
        if (before != null && !before.defaultAccount().isEmpty()) checkCoordinated(before.defaultAccount());
        else checkCoordinated(after == null ? "" : after.defaultAccount());
    }

    private boolean isMember(String name, String account) {
        return next.records().associations().stream()
                .anyMatch(each -> each.user().equals(name) && each.account().equals(account));
    }

    /** What an administrator has granted beyond the parent's may stay as it is. */
    private void checkWithinParent(Association changed) {
        checkCoordinated(changed.above());
        Association parent = next.effective(next.orImplied(Holder.account(changed.above())));
        Association before = old.association(changed.holder());
        Association had = before == null ? parent : old.effective(before);
        Association has = next.effective(changed);
        for (Cap cap : has.caps().all()) {
            boolean above = parent.caps().of(cap.limit()).stream()
                    .anyMatch(most -> most.tres().equals(cap.tres()) && most.value() < cap.value());
            if (above && !had.caps().all().contains(cap))
                throw beyond(cap.limit().longName(), parent);
        }
        if (has.qos().stream()
                .anyMatch(qos -> !parent.qos().contains(qos) && !had.qos().contains(qos))) throw beyond("QOS", parent);
        if (priorityOf(has) > Math.max(priorityOf(parent), priorityOf(had))) throw beyond("Priority", parent);
    }

    private static long priorityOf(Association association) {
        return Objects.requireNonNullElse(association.priority(), 0L);
    }

    private static AccountUser.AdminLevel levelOf(@Nullable AccountUser user) {
        return user == null ? AccountUser.AdminLevel.NONE : user.adminLevel();
    }

    private static Refused beyond(String setting, Association parent) {
        return new Refused(
                Code.ACCESS_DENIED,
                "A coordinator cannot give more " + setting + " than account " + parent.account() + " has.",
                "Ask an administrator.");
    }
}
