package sluice.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import sluice.api.mpi.MpiChannel;
import sluice.model.account.AccountRecords;
import sluice.model.account.Load;
import sluice.model.account.PriorityParts;
import sluice.model.account.Share;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.fabric.FabricView;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.query.Diagnosis;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Reservation;
import sluice.model.step.Reading;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.model.user.Caller;

/**
 * A cluster as one run of one command sees it. The transport makes it for a caller, and every call is authorised as
 * that caller. Reads show all that was acknowledged before them, and never wait for a change to commit. Methods may be
 * called from any thread, and throw {@link Refused}.
 */
public interface Cluster {
    Caller caller();

    Users users();

    /** The configuration, with the partitions as they are now. */
    ClusterConfig config();

    /**
     * Makes a change and returns once it is durable. {@code key} names this change within the command: if an earlier run
     * of the command made it, nothing happens and the reply is the same. A refusal is not remembered.
     */
    <R extends Reply> R execute(String key, Command<R> command);

    /** Every job that has not ended, by id. */
    List<JobView> queue();

    /** The jobs that ended within MinJobAge, by id. */
    List<JobView> recentlyEnded();

    /** The records that any of {@code refs} matches and that have not ended, by id. */
    List<JobView> live(List<JobRef> refs);

    /** The latest attempt of every record that any of {@code refs} matches, however long ago it ended, by id. */
    List<JobView> find(List<JobRef> refs);

    /** Live and ended records alike; fewer than its limit only at the end. */
    List<JobView> page(JobQuery query);

    /** Exactly this record, and not the rest of its array. */
    Optional<JobView> job(JobId id);

    /** The steps of this record that have not ended, the batch step first; sbcast's transfers are left out. */
    List<Step> liveSteps(JobId job);

    /** A step, whether or not it has ended. */
    Optional<Step> step(StepKey key);

    /** Hands over waiting, running and ended jobs by id, an array's tasks by index. A slow reader holds nothing up. */
    void history(HistoryFilter filter, Consumer<JobRecord> reader);

    /** What sacctmgr keeps, less what PrivateData hides from the caller. */
    AccountRecords accounts();

    /** The fair-share tree as of now, each association followed by its children. */
    List<Share> shares();

    /** What counts against each association and QOS that has jobs or usage. It goes through every job. */
    List<Load> loads();

    /** For each partition of each job that waits only for its turn, by id. */
    List<PriorityParts> priorities();

    /** What sdiag shows. Under PrivateData=users, a user sees no other's requests. */
    Statistics statistics();

    /** For administrators. */
    void resetStatistics();

    /** In the configuration's order. */
    List<NodeView> nodes();

    /** The machines that have joined, by name; revoked ones too. */
    List<Member> members();

    /** The members that are connected, and when the lease of each runs out. */
    Map<String, Instant> leases();

    /** Empty unless the InfiniBand fabric is watched. */
    Optional<FabricView> fabric();

    /** Why a job waits. Empty if it does not. It plans the queue ahead of the job, so it is for one job at a time. */
    Optional<Diagnosis> diagnose(JobId job);

    /** By name. */
    List<Reservation> reservations();

    /** A batch job's script; for its owner and administrators, as is {@link #environment}. */
    Bytes script(JobId job);

    Map<String, String> environment(JobId job);

    /**
     * Calls {@code onChange}, which must not block, after each change to this job, its steps or the rest of its array or
     * heterogeneous job. Subscribe first, then read.
     */
    default Registration watch(JobId job, Runnable onChange) {
        return watchInLine(job, new Object(), onChange);
    }

    /**
     * The same, for one of many that wait for a like part of the job. Of those with an equal {@code need} only the first
     * is called, since what it cannot get, none can. When it leaves, the next is called.
     */
    Registration watchInLine(JobId job, Object need, Runnable onChange);

    /** The number of the latest change to a job or a node. Reads that follow show at least that much. It never falls. */
    long lastChange();

    /** Some of the changes that follow this number, in order. */
    ChangePage changes(long after);

    /** Calls {@code onChange}, which must not block, whenever {@link #lastChange} has risen. Subscribe first, then read. */
    Registration watchChanges(Runnable onChange);

    /**
     * Says that the command behind an attended job, or a step, is alive. What nobody has attended for 30 s is abandoned,
     * which gives a command the time to come back after a restart.
     */
    Registration attend(JobRef jobOrStep);

    /** Throws unless the caller may use the next three on this step. It is the check behind a grant to another machine. */
    void checkMayReach(StepKey step);

    /** See {@link StepAccess#coordinate}. */
    MpiChannel coordinate(StepKey step, String node);

    /** See {@link StepAccess#attach}. */
    StepChannel attach(StepKey step, String node, StepAccess.Role role, long fromOffset);

    /** What a running step has used so far, on all of its nodes. */
    Reading sample(StepKey step);

    interface Registration extends AutoCloseable {
        @Override
        void close();
    }
}
