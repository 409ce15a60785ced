package sluice.core.preemption;

import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Suspending;
import sluice.core.preemption.RoomSearch.Room;
import sluice.core.priority.Ranks;
import sluice.core.schedule.Preemptor;
import sluice.core.state.Eligibility;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.config.Preemption;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;

/**
 * Finds room, within one pass, for jobs that fit nowhere: on CPUs that their partition lets them share, or in place of
 * jobs that must give way. Nobody is disturbed unless the job then fits, and room that is being vacated counts first.
 */
public final class Preempting implements Preemptor {
    /** Each costs a walk through the running jobs. Jobs further back are tried when those ahead have started. */
    private static final int MAX_ATTEMPTS = 100;

    private final Snapshot cluster;
    private final Precedence precedence;
    /** The nodes on which room is being vacated for a job. */
    private final Set<String> held = new HashSet<>();

    private int attempts;

    public Preempting(Snapshot cluster, Ranks ranks) {
        this.cluster = cluster;
        precedence = new Precedence(cluster, ranks);
    }

    /** Whether any job of this cluster can get room in these ways. */
    public static boolean isPossible(ClusterConfig config) {
        if (config.preemption().type() != Preemption.Type.NONE) return true;
        for (Partition partition : config.partitions()) if (partition.sharing().jobs() > 1) return true;
        return false;
    }

    @Override
    public boolean mayPreempt(Job job) {
        if (attempts >= MAX_ATTEMPTS) return false;
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            if (partition != null && (Precedence.shares(job, partition) || precedence.outranksAny(job, partition)))
                return true;
        }
        return false;
    }

    @Override
    public void makeRoom(Turn turn, Job job, Attempt attempt) {
        attempts++;
        Room room = find(turn.cluster(), job, attempt, turn.now());
        if (room == null) return;
        if (startsIn(room, turn, attempt)) return;
        boolean evicts = room.victims().values().stream().anyMatch(mode -> mode != Mode.SUSPEND);
        if (evicts && !attempt.beginEvicting()) return;
        Instant free = vacate(turn, job, room);
        held.addAll(room.slot().allocation().nodeNames());
        attempt.hold(room.slot(), free);
    }

    @Override
    public boolean wouldStartAtOnce(Job job, Fit fit, Instant now) {
        Room room = mayPreempt(job) ? find(cluster, job, fit, now) : null;
        return room != null && room.atOnce();
    }

    /** Not on a held node, where it would get the idle CPUs and not its victims', and be evicted for them again and again. */
    private boolean startsIn(Room room, Turn turn, Attempt attempt) {
        if (!room.atOnce()
                || !Collections.disjoint(held, room.slot().allocation().nodeNames())) return false;
        takeCpus(turn, attempt.start(room.slot()), room.victims().keySet());
        return true;
    }

    private @Nullable Room find(Snapshot current, Job job, Fit fit, Instant now) {
        for (Partition partition : Eligibility.usablePartitions(job, current)) {
            Room room = new RoomSearch(current, precedence, job, partition, fit).find(now);
            if (room != null) return room;
        }
        return null;
    }

    /** The newcomer has the first turn on its CPUs. */
    private static void takeCpus(Turn turn, Job started, Set<JobId> victims) {
        boolean gang = turn.config().preemption().gang();
        if (Turns.clearCpus(
                turn,
                started,
                other -> victims.contains(other.id()) || (gang && Turns.takeTurns(started, other, turn)))) return;
        for (JobId id : victims)
            if (running(turn, id).phase() instanceof Phase.Running) Suspending.suspend(turn, running(turn, id), true);
        // Those that it shares with may be unable to make way yet: still configuring, or in their grace time.
        if (gang && !Turns.clearCpus(turn, started, other -> Turns.takeTurns(started, other, turn)))
            Suspending.suspend(turn, running(turn, started.id()), true);
    }

    /** Returns when the room will be free. Those that are to be suspended go on until the others have left. */
    private Instant vacate(Turn turn, Job job, Room room) {
        room.victims().forEach((id, mode) -> {
            Job victim = turn.cluster().job(id);
            // It may have been requeued just now, with another component of its heterogeneous job.
            if (victim != null && victim.run() != null && victim.ending() == null && mode != Mode.SUSPEND)
                Eviction.begin(turn, victim, job, mode, precedence.grace(victim));
        });
        return Stream.concat(room.victims().keySet().stream(), room.awaited().stream())
                .flatMap(id -> Stream.ofNullable(turn.cluster().job(id)))
                .flatMap(other -> Stream.ofNullable(other.graceEnds()))
                .reduce(turn.now().plusMillis(1), (one, other) -> one.isAfter(other) ? one : other);
    }

    private static Job running(Turn turn, JobId id) {
        return Objects.requireNonNull(turn.cluster().job(id));
    }
}
