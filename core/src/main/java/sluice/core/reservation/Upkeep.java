package sluice.core.reservation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Stopping;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.config.Partition;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.step.StopCause;

/**
 * Starts, repeats and ends reservations as time passes, and keeps their nodes up to date. Each of these saves or deletes
 * the entry, which is what makes the scheduler look again.
 */
public final class Upkeep {
    /** How often one with PURGE_COMP is searched for jobs, which takes a walk through all of them. */
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(15);

    private Instant nextLook = Instant.EPOCH;
    private @Nullable Instant due = Instant.EPOCH;
    private long opportunitiesSeen = -1;

    public void catchUp(Turn turn) {
        if (!turn.cluster().registry().hasAny(Reservation.class)) {
            due = null;
            return;
        }
        if (opportunitiesSeen == turn.state().opportunities() && (due == null || due.isAfter(turn.now()))) return;
        boolean look = !nextLook.isAfter(turn.now());
        if (look) nextLook = turn.now().plus(BETWEEN_LOOKS);
        turn.cluster().registry().all(Reservation.class).forEach(each -> tend(turn, each, look));
        opportunitiesSeen = turn.state().opportunities();
        due = turn.cluster().registry().all(Reservation.class).stream()
                .flatMap(each -> moments(each, turn))
                .filter(turn.now()::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    public @Nullable Instant nextDue() {
        return due;
    }

    /** Its waiting jobs are held, lest they start where their owners did not mean them to. */
    static void remove(Turn turn, Reservation reservation) {
        turn.emit(new Event.EntryDeleted(reservation));
        boolean hold = !reservation.has(Flag.NO_HOLD_JOBS_AFTER_END) && !reservation.has(Flag.FLEX);
        for (Job job : Reserving.jobsIn(reservation, turn.cluster())
                .filter(job -> job.run() == null)
                .toList()) {
            Job free = Reserving.named(job, null);
            turn.save(
                    hold && job.hold() == Hold.NONE ? free.withPhase(new Phase.Pending(Hold.RESERVATION_GONE)) : free);
        }
    }

    private Stream<Instant> moments(Reservation reservation, Turn turn) {
        if (reservation.floatsBy() != null) return Stream.empty();
        Instant end = reservation.span(turn.now()).until();
        Stream<Instant> look =
                reservation.begun() && reservation.purgeAfter() != null ? Stream.of(nextLook) : Stream.empty();
        return Stream.concat(Stream.of(reservation.start(), end, end.plus(overrun(turn))), look);
    }

    private static void tend(Turn turn, Reservation before, boolean look) {
        Instant now = turn.now();
        Reservation after = before;
        if (!before.span(now).until().isAfter(now)) {
            boolean running = Reserving.jobsIn(before, turn.cluster()).anyMatch(job -> mustLeave(job, before));
            if (running && before.span(now).until().plus(overrun(turn)).isAfter(now)) {
                if (before.begun()) turn.emit(new Event.EntrySaved(before.withBegun(false)));
                return;
            }
            evict(turn, before);
            if (!before.repeats()) {
                remove(turn, before);
                return;
            }
            while (!after.span(now).until().isAfter(now)) after = after.next();
        }
        after = withNodesInService(after.withBegun(after.isActive(now)), turn);
        Duration purgeAfter = after.purgeAfter();
        if (look && after.begun() && purgeAfter != null) {
            boolean used = Reserving.jobsIn(after, turn.cluster()).findAny().isPresent();
            Instant idleSince = Objects.requireNonNullElse(after.idleSince(), now);
            after = after.withIdleSince(used ? null : idleSince);
            if (!used && !idleSince.plus(purgeAfter).isAfter(now)) {
                if (!after.repeats()) {
                    remove(turn, after);
                    return;
                }
                after = after.next();
            }
        }
        if (!after.equals(before)) turn.emit(new Event.EntrySaved(after));
    }

    private static boolean mustLeave(Job job, Reservation reservation) {
        return job.run() != null && job.ending() == null && !reservation.has(Flag.FLEX);
    }

    private static void evict(Turn turn, Reservation reservation) {
        Ending ending = Ending.of(JobState.TIMEOUT, turn.now())
                .withReason(Reason.TIME_LIMIT)
                .withCause("Its reservation, " + reservation.name() + ", ended.");
        for (JobId id :
                Reserving.jobsIn(reservation, turn.cluster()).map(Job::id).toList()) {
            Job job = turn.cluster().job(id);
            if (job != null && mustLeave(job, reservation))
                Stopping.stop(turn, job, ending, StopCause.TIME_LIMIT, null);
        }
    }

    private static Reservation withNodesInService(Reservation reservation, Turn turn) {
        Snapshot cluster = turn.cluster();
        String name = reservation.partition();
        Partition partition = name == null ? null : cluster.partition(name);
        if (name != null && partition == null) return reservation;
        if (reservation.has(Flag.PART_NODES) && partition != null) {
            return reservation
                    .withNodes(partition.nodes())
                    .withNodeCount(partition.nodes().size());
        }
        if (Stream.of(Flag.SPEC_NODES, Flag.STATIC, Flag.MAINT).anyMatch(reservation::has)) return reservation;
        Predicate<@Nullable Node> serves = node -> node != null
                && node.status().outage() == null
                && (!reservation.has(Flag.REPLACE) || node.tenants().isEmpty());
        if (reservation.nodes().stream().allMatch(node -> serves.test(cluster.node(node)))) return reservation;
        var spares = new ArrayDeque<>(new Vacancies(reservation, cluster, turn.now())
                .spares()
                .filter(serves)
                .toList());
        return reservation.withNodes(reservation.nodes().stream()
                .map(node -> serves.test(cluster.node(node)) || spares.isEmpty()
                        ? node
                        : spares.remove().config().name())
                .toList());
    }

    private static Duration overrun(Turn turn) {
        return turn.config().scheduling().reservationOverRun();
    }
}
