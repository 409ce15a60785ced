package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import sluice.core.placement.NodeTable;
import sluice.core.schedule.Forecast;
import sluice.core.schedule.View;
import sluice.core.state.Eligibility;
import sluice.core.state.Place;
import sluice.core.state.Snapshot;
import sluice.core.state.State;
import sluice.core.state.Turn;
import sluice.model.config.Scheduling;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.node.NodeStatus;

/**
 * Holds the scheduler to the reservations that a reader is shown. The reader plans everything afresh, where the writer
 * plans lazily and keeps its plan, and a {@link Timetable} does the sums.
 */
final class BackfillPromises {
    private int overtakings;

    /** How many starts were checked against a reservation ahead of them. */
    int overtakings() {
        return overtakings;
    }

    /** A job that starts leaves every reservation ahead of it as it was. */
    void checkStarts(SavedState before, List<Event> events, View after, Instant now) {
        // Its overtakers may delay a reservation, by design.
        if (after.cluster().config().scheduling().policy() == Scheduling.Policy.RESPONSIVE) return;
        Map<JobId, Job> live = new TreeMap<>();
        Map<String, NodeStatus> nodes = new TreeMap<>();
        before.jobs().forEach(job -> live.put(job.id(), job));
        before.nodes().forEach(node -> nodes.put(node.name(), node));
        for (Event event : events) {
            if (event instanceof Event.NodeChanged(NodeStatus node)) nodes.put(node.name(), node);
            if (!(event instanceof Event.JobChanged(Job job))) continue;
            Job old = live.remove(job.id());
            boolean starts = job.phase() instanceof Phase.Running && (old == null || old.run() == null);
            if (starts && live.values().stream().anyMatch(other -> other.run() == null))
                checkStart(job, live.values(), nodes.values(), after, now);
            if (!job.hasEnded()) live.put(job.id(), job);
        }
    }

    /** Once the scheduler has nothing left to do, no job fits beside the reservations ahead of it. */
    static void checkAtRest(View view, Instant now) {
        Snapshot cluster = view.cluster();
        List<Job> waiting = cluster.jobs().stream()
                .filter(job -> mayStart(job, cluster, now))
                .toList();
        if (waiting.isEmpty()) return;
        var table = new NodeTable(cluster.config());
        Forecast forecast = null;
        for (Job job : waiting) {
            if (!fits(job, new Timetable(cluster, now), cluster, table)) continue;
            if (forecast == null) forecast = view.forecast(now);
            var timetable = new Timetable(cluster, now);
            for (Forecast.Reservation each : ahead(job, forecast, view)) add(each, timetable);
            require(!fits(job, timetable, cluster, table), "job " + job.displayId() + " waits, but could start");
        }
    }

    private void checkStart(
            Job started, Collection<Job> others, Collection<NodeStatus> nodes, View after, Instant now) {
        List<Job> jobs = others.stream()
                .filter(job ->
                        job.run() != null || job.het() == null || !job.family().equals(started.family()))
                .toList();
        var view = new View(stateWith(jobs, nodes, after.cluster(), now), after.ranks());
        List<Forecast.Reservation> reservations = ahead(started, view.forecast(now), view);
        if (!reservations.isEmpty()) overtakings++;
        var timetable = new Timetable(view.cluster(), now);
        timetable.addIfRunning(started);
        for (Forecast.Reservation each : reservations) {
            add(each, timetable);
            String pair =
                    "job " + started.displayId() + " delays job " + each.job().displayId();
            require(each.slot().start().isAfter(now), pair + ", which could have started");
            for (Forecast.Reservation other : reservations)
                require(timetable.addsUpAt(other.slot().start()), pair);
        }
    }

    private static List<Forecast.Reservation> ahead(Job job, Forecast forecast, View view) {
        Place place = place(job, view);
        return forecast.reservations().stream()
                .filter(each -> place(each.job(), view).isAheadOf(place))
                .toList();
    }

    /** The components of a heterogeneous job stand where its leader does. */
    private static Place place(Job job, View view) {
        Job leader = job.het() == null ? null : view.cluster().job(job.family());
        return Place.of(Objects.requireNonNullElse(leader, job), view.cluster(), view.ranks());
    }

    private static void add(Forecast.Reservation reservation, Timetable timetable) {
        timetable.add(
                reservation.job(),
                reservation.slot().allocation(),
                reservation.slot().start(),
                reservation.slot().end());
    }

    private static boolean fits(Job job, Timetable timetable, Snapshot cluster, NodeTable table) {
        return cluster.components(job).stream().allMatch(component -> timetable.tryToStart(component, table));
    }

    private static boolean mayStart(Job job, Snapshot cluster, Instant now) {
        ArrayPart array = job.array();
        List<Job> components = cluster.components(job);
        return job.run() == null
                && components.getFirst().equals(job)
                && components.stream()
                        .allMatch(each -> each.run() == null && Eligibility.obstacle(each, cluster, now) == null)
                && (array == null
                        || array.throttle() == 0
                        || cluster.family(array.id()).active() < array.throttle());
    }

    /** These jobs, and nodes, with the configuration and the contacts of {@code cluster}. */
    private static Snapshot stateWith(List<Job> jobs, Collection<NodeStatus> nodes, Snapshot cluster, Instant now) {
        var saved = new SavedState(jobs, List.of(), List.copyOf(nodes), null, List.of(), 0);
        var turn = new Turn(new State(cluster.config(), saved, now), now);
        cluster.nodes().forEach(node -> turn.emit(new Event.ContactChanged(node.name(), node.contact())));
        return turn.cluster();
    }
}
