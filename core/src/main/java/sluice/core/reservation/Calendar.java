package sluice.core.reservation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Snapshot;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;

/** What the reservations leave to each job, as seen at one moment. Immutable. */
public final class Calendar {
    /** How far ahead a reservation that repeats is planned around. */
    static final Duration FORESIGHT = Duration.ofDays(8);

    private final Snapshot cluster;
    private final Instant now;
    private final List<Reservation> reservations;
    private final List<Closure> closures = new ArrayList<>();

    /** One occurrence of a reservation, which a job may not overlap on these nodes, nor with these licences. */
    public record Closure(
            String reservation,
            Set<String> nodes,
            List<Licence> licences,
            Instant from,
            Instant until,
            boolean maintenance) {}

    /**
     * Where and when a job may run.
     *
     * @param onlyNodes null if it may use any
     * @param startBefore null if it may start however late
     */
    public record Terms(
            @Nullable Set<String> onlyNodes,
            Instant notBefore,
            @Nullable Instant startBefore,
            List<Closure> closures) {}

    private Calendar(Snapshot cluster, Instant now) {
        this.cluster = cluster;
        this.now = now;
        reservations = cluster.registry().all(Reservation.class);
        for (Reservation each : reservations) {
            Set<String> nodes = Set.copyOf(each.nodes());
            for (Reservation.Span span : each.spans(now, each.start().plus(FORESIGHT))) {
                closures.add(new Closure(
                        each.name(), nodes, each.licences(), span.from(), span.until(), each.has(Flag.MAINT)));
            }
        }
    }

    public static Calendar of(Snapshot cluster, Instant now) {
        return new Calendar(cluster, now);
    }

    public Instant now() {
        return now;
    }

    public boolean isEmpty() {
        return reservations.isEmpty();
    }

    /** Maintenance hides any other reservation of a node. */
    public Map<String, Reservation> activeByNode() {
        var active = new HashMap<String, Reservation>();
        for (Reservation each : reservations) {
            if (each.isActive(now))
                each.nodes()
                        .forEach(node ->
                                active.merge(node, each, (earlier, _) -> earlier.has(Flag.MAINT) ? earlier : each));
        }
        return active;
    }

    public Terms termsFor(Job job) {
        Reservation own = Reserving.of(job, cluster);
        if (own == null) {
            Set<String> open = reservations.stream()
                    .filter(each -> Reserving.attracts(each, job, cluster, now))
                    .map(Reservation::name)
                    .collect(Collectors.toSet());
            return new Terms(null, now, null, closuresBut(closure -> open.contains(closure.reservation())));
        }
        // Where reservations overlap on purpose, their jobs share the nodes, but give way to maintenance.
        Reservation.Span span = own.span(now);
        List<Closure> others = closuresBut(closure -> closure.reservation().equals(own.name())
                || (!closure.maintenance()
                        && span.overlaps(new Reservation.Span(closure.from(), closure.until()))
                        && own.nodes().stream().anyMatch(closure.nodes()::contains)));
        if (own.has(Flag.FLEX)) return new Terms(null, now, null, others);
        return new Terms(
                own.has(Flag.ANY_NODES) ? null : Set.copyOf(own.nodes()),
                span.from().isAfter(now) ? span.from() : now,
                span.until(),
                others);
    }

    private List<Closure> closuresBut(Predicate<Closure> open) {
        return closures.stream().filter(open.negate()).toList();
    }
}
