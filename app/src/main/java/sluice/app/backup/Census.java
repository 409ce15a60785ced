package sluice.app.backup;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Qos;
import sluice.model.event.Entry;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.node.Member;
import sluice.model.reservation.Reservation;
import sluice.store.sql.Whole;

/** What a store holds, for people to read. */
record Census(SavedState live, long jobRecords) {
    /** What a user has made, and a start alone does not. */
    private static final List<Class<? extends Entry>> MADE =
            List.of(Member.class, Account.class, AccountUser.class, Qos.class, Reservation.class);

    static Census of(Whole store) {
        return new Census(store.live(), store.jobRecords());
    }

    boolean hasContent() {
        return live.lastJobId() > 0 || live.entries().stream().anyMatch(entry -> MADE.contains(entry.getClass()));
    }

    List<Job> running() {
        return live.jobs().stream().filter(job -> job.run() != null).toList();
    }

    List<Job> waiting() {
        return live.jobs().stream().filter(job -> job.run() == null).toList();
    }

    <T extends Entry> List<T> entries(Class<T> kind) {
        return live.entries().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** The nodes that have jobs, and are run by a controller's machine. */
    Set<String> busyOwnNodes() {
        var nodes = new TreeSet<String>();
        running().forEach(job -> nodes.addAll(job.nodes()));
        entries(Member.class).forEach(member -> nodes.remove(member.name()));
        return nodes;
    }

    @Override
    public String toString() {
        return "jobs: %d running, %d waiting, %d ended; accounts: %d; members: %d"
                .formatted(
                        running().size(),
                        waiting().stream().mapToLong(Job::count).sum(),
                        jobRecords - live.jobs().size(),
                        entries(Account.class).size(),
                        entries(Member.class).size());
    }
}
