package sluice.core.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.limits.Entitlement;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Consumption;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Integrity;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/** Makes all of one sacctmgr command's changes, or none. Jobs that run are never stopped by a change of limits. */
public final class Editing {
    private static final int JOBS_NAMED = 5;

    private Editing() {}

    public static Reply.Done edit(Turn turn, Caller caller, Command.EditAccounts asked) {
        Directory old = turn.cluster().ledger().directory();
        Command.EditAccounts edit = caller.administrator() ? asked : withoutHiddenUsers(asked, old);
        checkCurrent(old, edit);
        AccountRecords saved = numbered(edit.after(), old);
        Directory next = Integrity.check(old.records().edited(edit.before(), saved));
        if (!caller.administrator()) new Delegation(caller.user().name(), old, next).check(edit);
        AccountRecords deleted = edit.before().edited(saved, AccountRecords.NONE);
        checkUnused(turn.cluster(), deleted.associations());

        deleted.entries().forEach(entry -> turn.emit(new Event.EntryDeleted(entry)));
        saved.entries().forEach(entry -> turn.emit(new Event.EntrySaved(entry)));
        Charging.settle(turn);
        handOnUsage(turn, old, next);
        if (!edit.clearedUsage().isEmpty()) clearUsage(turn, next, Set.copyOf(edit.clearedUsage()));
        if (boundsTime(saved)) fitWaitingJobs(turn);
        return new Reply.Done();
    }

    private static boolean boundsTime(AccountRecords saved) {
        return Stream.concat(
                        saved.associations().stream().map(Association::caps),
                        saved.qos().stream().map(Qos::caps))
                .anyMatch(caps -> !caps.of(Limit.MAX_WALL).isEmpty()
                        || !caps.of(Limit.MAX_TRES_MINS).isEmpty());
    }

    /** Else a new MaxWall would strand every waiting job that has only its partition's default. */
    private static void fitWaitingJobs(Turn turn) {
        Snapshot cluster = turn.cluster();
        for (Job job : cluster.jobs()) {
            Job fitted = job.run() == null ? Entitlement.fitted(job, cluster, turn.now()) : job;
            if (!fitted.equals(job)) turn.save(fitted);
        }
    }

    /** Under PrivateData=users, a coordinator who adds somebody cannot know that they are a user already. */
    private static Command.EditAccounts withoutHiddenUsers(Command.EditAccounts edit, Directory directory) {
        List<AccountUser> known = edit.after().edited(edit.before(), AccountRecords.NONE).users().stream()
                .filter(user -> directory.current(user) != null && user.adminLevel() == AccountUser.AdminLevel.NONE)
                .toList();
        return new Command.EditAccounts(
                edit.before(), edit.after().edited(AccountRecords.of(known), AccountRecords.NONE), edit.clearedUsage());
    }

    private static void checkCurrent(Directory directory, Command.EditAccounts edit) {
        List<Entry> added =
                edit.after().edited(edit.before(), AccountRecords.NONE).entries();
        if (edit.before().entries().stream().anyMatch(seen -> !seen.equals(directory.current(seen)))
                || added.stream().anyMatch(entry -> directory.current(entry) != null)) {
            throw new Refused(
                    Code.CHANGED_MEANWHILE,
                    "Somebody else has just changed the same records.",
                    "Run the command again.");
        }
    }

    /** A record keeps its id, and a new one gets the next. */
    private static AccountRecords numbered(AccountRecords saved, Directory old) {
        int lastAssociation = old.records().associations().stream()
                .mapToInt(Association::id)
                .max()
                .orElse(0);
        var associations = new ArrayList<Association>();
        for (Association each : saved.associations()) {
            Association known = old.association(each.holder());
            associations.add(each.withId(known != null ? known.id() : ++lastAssociation));
        }
        int lastQos = old.records().qos().stream().mapToInt(Qos::id).max().orElse(0);
        var qos = new ArrayList<Qos>();
        for (Qos each : saved.qos()) {
            Qos known = old.qos(each.name());
            qos.add(each.withId(known != null ? known.id() : ++lastQos));
        }
        return new AccountRecords(saved.accounts(), saved.users(), associations, qos);
    }

    private static void checkUnused(Snapshot cluster, List<Association> deleted) {
        Set<Holder> gone = deleted.stream().map(Association::holder).collect(Collectors.toSet());
        Ledger ledger = cluster.ledger();
        if (ledger.liveTerms()
                .noneMatch(terms -> gone.contains(terms.association().holder()))) return;
        List<String> jobs = cluster.jobs().stream()
                .filter(job -> job.ending() == null
                        && Payer.of(job).partitions().stream()
                                .anyMatch(each -> gone.contains(
                                        ledger.terms(job, each).association().holder())))
                .limit(JOBS_NAMED)
                .map(Job::displayId)
                .toList();
        if (jobs.isEmpty()) return;
        throw new Refused(
                Code.BAD_VALUE, "Job(s) active, cancel job(s) before remove:", "JobID = " + String.join(", ", jobs));
    }

    /**
     * What a deleted association used stays with the nearest account above it, so that deleting gives no budget back.
     * What a user used before they had an association goes to the one that they get.
     */
    private static void handOnUsage(Turn turn, Directory old, Directory next) {
        for (Consumption each : turn.cluster().registry().all(Consumption.class)) {
            Holder holder = each.holder();
            Holder heir = heir(holder, old, next);
            if (holder.equals(heir)) continue;
            if (heir != null) Charging.set(turn, heir, Charging.used(turn, heir).plus(Charging.used(turn, holder), 1));
            turn.emit(new Event.EntryDeleted(each));
        }
    }

    private static @Nullable Holder heir(Holder holder, Directory old, Directory next) {
        if (holder.kind() == Holder.Kind.QOS) return next.qos(holder.name()) == null ? null : holder;
        if (next.association(holder) != null) return holder;
        boolean deleted = old.association(holder) != null
                || (old.account(holder.name()) != null && next.account(holder.name()) == null);
        if (!deleted)
            return next.chargedTo(holder.member(), holder.name(), holder.partition())
                    .holder();
        return old.lineage(old.orImplied(holder)).stream()
                .map(Association::holder)
                .filter(level -> next.association(level) != null)
                .findFirst()
                .orElseThrow();
    }

    private static void clearUsage(Turn turn, Directory directory, Set<Holder> cleared) {
        for (Consumption each : turn.cluster().registry().all(Consumption.class)) {
            Holder holder = each.holder();
            boolean covered = holder.kind() == Holder.Kind.QOS
                    ? cleared.contains(holder)
                    : directory.lineage(directory.orImplied(holder)).stream()
                            .anyMatch(level -> cleared.contains(level.holder()));
            if (covered) Charging.set(turn, holder, Amounts.NONE);
        }
        UsageClock.reviewed(turn);
    }
}
