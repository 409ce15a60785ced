package sluice.core.reservation;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.feature.Constraint;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.text.Excerpt;

/** The nodes and licences that other reservations and running jobs leave to one reservation. */
final class Vacancies {
    private final Reservation wanted;
    private final Snapshot cluster;
    private final Instant now;
    private final List<Reservation> simultaneous;
    private final Map<String, Reservation> takenBy = new HashMap<>();

    Vacancies(Reservation wanted, Snapshot cluster, Instant now) {
        this.wanted = wanted;
        this.cluster = cluster;
        this.now = now;
        simultaneous = cluster.registry().all(Reservation.class).stream()
                .filter(other -> !other.name().equals(wanted.name()) && meet(wanted, other))
                .toList();
        for (Reservation other : simultaneous) {
            if (!shares(wanted) && !shares(other)) other.nodes().forEach(node -> takenBy.put(node, other));
        }
    }

    /** The reservation with all of its nodes. */
    Reservation fill() {
        if (wanted.has(Flag.ALL_NODES))
            return checked(candidates().map(node -> node.config().name()).toList());
        if (wanted.has(Flag.SPEC_NODES)) return checked(wanted.nodes());
        if (wanted.nodeCount() == 0) return wanted.withNodes(List.of());
        List<String> chosen = Stream.concat(
                        wanted.nodes().stream().filter(node -> !takenBy.containsKey(node)),
                        spares().map(node -> node.config().name()))
                .limit(wanted.nodeCount())
                .toList();
        if (chosen.size() < wanted.nodeCount()) {
            throw new Refused(
                    Code.NODES_BUSY,
                    "Only %d of the %d nodes that it needs are free of jobs and other reservations at that time."
                            .formatted(chosen.size(), wanted.nodeCount()),
                    "Ask for fewer or start later, or add Flags=IGNORE_JOBS.");
        }
        return wanted.withNodes(chosen).withPartition(source());
    }

    /** The nodes in service that it could have beside its own, idle ones first. */
    Stream<Node> spares() {
        Set<String> own = Set.copyOf(wanted.nodes());
        return candidates()
                .filter(node -> node.takesJobs()
                        && !own.contains(node.config().name())
                        && !takenBy.containsKey(node.config().name())
                        && occupant(node) == null)
                .sorted(Comparator.comparing(node -> !node.tenants().isEmpty()));
    }

    void checkLicences() {
        for (Licence asked : wanted.licences()) {
            int left = count(cluster.config().licences(), asked.name())
                    - simultaneous.stream()
                            .mapToInt(other -> count(other.licences(), asked.name()))
                            .sum();
            if (asked.count() > left) {
                throw new Refused(
                        Code.INVALID_LICENSE,
                        "Only %d of licence %s can be reserved at that time."
                                .formatted(Math.max(0, left), Excerpt.of(asked.name())),
                        "scontrol show licenses lists them.");
            }
        }
    }

    private Reservation checked(List<String> names) {
        Reservation before = cluster.registry().get(Reservation.class, wanted.name());
        boolean noEarlier = before != null
                && !wanted.span(now).from().isBefore(before.span(now).from());
        Set<String> had = before != null && noEarlier ? Set.copyOf(before.nodes()) : Set.of();
        for (String name : names) {
            Node node = cluster.node(name);
            if (node == null) {
                throw new Refused(
                        Code.INVALID_NODE_NAME, "There is no node " + Excerpt.of(name) + ".", "sinfo -N lists them.");
            }
            Reservation other = takenBy.get(name);
            if (other != null) {
                throw new Refused(
                        Code.RESERVATION_OVERLAP,
                        "Reservation " + other.name() + " has " + name + " at that time.",
                        "Choose other nodes or another time, or add Flags=OVERLAP.");
            }
            Job job = had.contains(name) ? null : occupant(node);
            if (job != null) {
                throw new Refused(
                        Code.NODES_BUSY,
                        "Job " + job.displayId() + " may still run on " + name + " when the reservation starts.",
                        "Start it later, or add Flags=IGNORE_JOBS.");
            }
        }
        return wanted.withNodes(names).withNodeCount(names.size());
    }

    private Stream<Node> candidates() {
        String name = source();
        Partition partition = name == null ? null : cluster.partition(name);
        if (name != null && partition == null) throw Refusals.unknownPartition(name);
        Constraint features = wanted.features();
        return (partition == null ? cluster.nodes().stream() : cluster.nodesOf(partition))
                .filter(node -> features == null
                        || features.alternatives().stream()
                                .anyMatch(way -> way.admits(node.config().features())));
    }

    /** The partition that its nodes are taken from. */
    private @Nullable String source() {
        if (wanted.partition() != null || wanted.has(Flag.ALL_NODES)) return wanted.partition();
        return cluster.config().partitions().stream()
                .filter(Partition::isDefault)
                .map(Partition::name)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Job occupant(Node node) {
        if (wanted.has(Flag.IGNORE_JOBS) || wanted.floatsBy() != null) return null;
        return node.tenants().stream()
                .filter(tenant -> tenant.until().isAfter(wanted.start()))
                .flatMap(tenant -> Stream.ofNullable(cluster.job(tenant.job())))
                .filter(job -> job.ending() == null
                        && !wanted.name().equals(job.spec().labels().reservation()))
                .findFirst()
                .orElse(null);
    }

    private boolean meet(Reservation one, Reservation other) {
        Instant latest =
                Collections.max(List.of(one.span(now).from(), other.span(now).from()));
        Instant horizon = latest.plus(Calendar.FORESIGHT);
        List<Reservation.Span> theirs = other.spans(now, horizon);
        return one.spans(now, horizon).stream().anyMatch(span -> theirs.stream().anyMatch(span::overlaps));
    }

    private static boolean shares(Reservation reservation) {
        return reservation.has(Flag.MAINT) || reservation.has(Flag.OVERLAP);
    }

    private static int count(List<Licence> licences, String name) {
        return licences.stream()
                .filter(each -> each.name().equals(name))
                .mapToInt(Licence::count)
                .sum();
    }
}
