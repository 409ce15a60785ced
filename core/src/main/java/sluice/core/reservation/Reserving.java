package sluice.core.reservation;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.admission.Feasibility;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.config.Partition;
import sluice.model.event.Event;
import sluice.model.hostlist.HostList;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.resource.Allocation;
import sluice.model.text.Excerpt;

/** Lets jobs into reservations. */
public final class Reserving {
    private Reserving() {}

    /** The one that the job names, if it still exists. */
    public static @Nullable Reservation of(Job job, Snapshot cluster) {
        String name = job.spec().labels().reservation();
        return name == null ? null : cluster.registry().get(Reservation.class, name);
    }

    /** Refuses a job that may not use the reservation that it names, or that could never fit in it. */
    public static void check(Job job, Snapshot cluster) {
        String name = job.spec().labels().reservation();
        if (name == null) return;
        Reservation reservation = existing(name, cluster);
        if (!admits(reservation, job, cluster)) {
            throw new Refused(
                    Code.RESERVATION_ACCESS,
                    "Reservation %s is not for %s with account %s."
                            .formatted(
                                    name,
                                    job.owner().name(),
                                    job.spec().labels().account()),
                    "Ask an administrator to add you to it, or leave --reservation out.");
        }
        if (reservation.has(Flag.FLEX) || reservation.has(Flag.ANY_NODES)) return;
        List<Partition> parts = job.spec().partitions().stream()
                .flatMap(each -> Stream.ofNullable(cluster.partition(each)))
                .map(each -> each.withNodes(each.nodes().stream()
                        .filter(Set.copyOf(reservation.nodes())::contains)
                        .toList()))
                .toList();
        if (parts.stream().noneMatch(part -> holds(part, job, cluster))) {
            throw new Refused(
                    Code.NODE_CONFIGURATION,
                    "The job does not fit on those nodes of reservation %s (%s) that are in partition %s."
                            .formatted(name, HostList.foldSorted(reservation.nodes()), job.partition()),
                    "Ask for less, or name another partition with -p.");
        }
    }

    /** A job that names a reservation and no partition goes to the reservation's. */
    public static JobSpec withPartition(JobSpec spec, Snapshot cluster) {
        String name = spec.labels().reservation();
        if (name == null || !spec.partitions().isEmpty()) return spec;
        String partition = existing(name, cluster).partition();
        return partition == null ? spec : spec.withPartitions(List.of(partition));
    }

    /** The job as it starts on these nodes: one that a magnetic reservation has drawn in now belongs to it. */
    public static Job starting(Turn turn, Job job, Allocation allocation) {
        Snapshot cluster = turn.cluster();
        if (!cluster.registry().hasAny(Reservation.class)) return job;
        Reservation own = of(job, cluster);
        if (own == null) {
            own = cluster.registry().all(Reservation.class).stream()
                    .filter(each -> attracts(each, job, cluster, turn.now())
                            && !Collections.disjoint(each.nodes(), Set.copyOf(allocation.nodeNames())))
                    .findFirst()
                    .orElse(null);
        }
        if (own == null) return job;
        if (own.idleSince() != null) turn.emit(new Event.EntrySaved(own.withIdleSince(null)));
        return named(job, own.name());
    }

    static Job named(Job job, @Nullable String reservation) {
        return job.withSpec(job.spec().withLabels(job.spec().labels().withReservation(reservation)));
    }

    /** Only a job that would end in time is drawn in, since its owner did not ask to be stopped at the end. */
    static boolean attracts(Reservation reservation, Job job, Snapshot cluster, Instant now) {
        return reservation.has(Flag.MAGNETIC)
                && reservation.isActive(now)
                && !now.plus(job.spec().timing().limit().duration())
                        .isAfter(reservation.span(now).until())
                && reservation
                        .audience()
                        .admits(job.owner().name(), List.of(job.owner().group()), accounts(job, cluster));
    }

    static Reservation existing(String name, Snapshot cluster) {
        Reservation found = cluster.registry().get(Reservation.class, name);
        if (found != null) return found;
        throw new Refused(
                Code.INVALID_RESERVATION, "There is no reservation " + Excerpt.of(name) + ".", "sinfo -T lists them.");
    }

    /** The live jobs that name it. */
    static Stream<Job> jobsIn(Reservation reservation, Snapshot cluster) {
        return cluster.jobs().stream()
                .filter(job -> reservation.name().equals(job.spec().labels().reservation()));
    }

    /** The controller has checked the groups of one who names it. */
    private static boolean admits(Reservation reservation, Job job, Snapshot cluster) {
        return job.owner().uid() == 0
                || reservation
                        .audience()
                        .admits(job.owner().name(), reservation.audience().groups(), accounts(job, cluster));
    }

    /** The job's account and those above it. */
    private static List<String> accounts(Job job, Snapshot cluster) {
        String own = Directory.canonical(
                Objects.requireNonNullElse(job.spec().labels().account(), ""));
        Directory directory = cluster.ledger().directory();
        Association association = directory.association(Holder.account(own));
        return association == null
                ? List.of(own)
                : directory.lineage(association).stream()
                        .map(Association::account)
                        .toList();
    }

    private static boolean holds(Partition part, Job job, Snapshot cluster) {
        try {
            return new Feasibility(cluster, List.of(part)).leastNodes(job.spec().resources())
                    <= part.nodes().size();
        } catch (Refused _) {
            return false;
        }
    }
}
