package sluice.core.plan;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Devices;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/**
 * The cluster's future: running jobs stay until their limits, and waiting jobs hold bookings. A job fits only in room
 * that is free for its whole limit, so it never delays a booking. One thread owns it.
 */
public final class Plan {
    /** Up to so many nodes, looking at each costs less than keeping hints. */
    private static final int FEW_NODES = 8;

    private final Occupancy occupancy;
    private final Search search;
    private final Handovers handovers;
    private final Meter meter = new Meter();
    private final Deque<Integer> bookedNodes = new ArrayDeque<>();
    private final Map<String, Instant> closedUntil = new HashMap<>();
    private Map<JobId, Allocation> vacating = new HashMap<>();
    private Map<JobId, Allocation> vacatedBefore = Map.of();
    private Snapshot cluster;
    private Instant now;
    private long nowMillis;

    public Plan(NodeTable table, Snapshot cluster, Instant now) {
        occupancy = new Occupancy(table);
        search = new Search(occupancy, meter);
        handovers = new Handovers(occupancy);
        this.cluster = cluster;
        this.now = now;
        nowMillis = now.toEpochMilli();
        occupancy.follow(cluster);
    }

    public NodeTable table() {
        return occupancy.table;
    }

    public Snapshot cluster() {
        return cluster;
    }

    public Instant now() {
        return now;
    }

    /** The work done so far, in units of a fraction of a microsecond. */
    public long work() {
        return meter.units();
    }

    /** No job that needs more can start now. */
    public long freeCpus() {
        return occupancy.free.freeCpus();
    }

    /** False if a job that needs so many CPUs for so long cannot start now. It costs next to nothing. */
    public boolean mayHave(long cpus, long millis) {
        if (cpus > freeCpus()) return false;
        if (bookedNodes.isEmpty() || table().size() > FEW_NODES) return true;
        long lasting = 0;
        for (int position = 0; position < table().size(); position++)
            lasting +=
                    Math.max(0, occupancy.timeline(position).profile(nowMillis).leastBefore(nowMillis + millis));
        return cpus <= lasting;
    }

    /** Moves on to a later state with the same configuration. The bookings stay. */
    public void follow(Snapshot later, Instant laterNow) {
        cluster = later;
        now = laterNow;
        nowMillis = now.toEpochMilli();
        occupancy.follow(later);
    }

    /** Null if it does not fit. With --time-min, it gets the longest limit that does. */
    public @Nullable Slot fitNow(Request request) {
        meter.add(2);
        Instant startBefore = request.terms().startBefore();
        if (request.terms().notBefore().isAfter(now) || (startBefore != null && !startBefore.isAfter(now))) return null;
        for (Request.Option option : request.options()) {
            if (opens(option).isAfter(now)) continue;
            Slot slot = search.fitNow(request, option, now, !bookedNodes.isEmpty() && table().size() > FEW_NODES);
            if (slot != null) return slot;
        }
        return null;
    }

    /** Null if the nodes that are in service could never hold it. */
    public @Nullable Slot earliest(Request request, Instant notBefore) {
        Instant from =
                Search.latest(Search.latest(now, notBefore), request.terms().notBefore());
        Instant startBefore = request.terms().startBefore();
        long before = startBefore == null ? Profile.NEVER : startBefore.toEpochMilli();
        Slot best = null;
        for (Request.Option option : request.options()) {
            Slot slot = search.earliest(request, option, now, Search.latest(from, opens(option)), before);
            if (slot == null) continue;
            best = slot;
            before = slot.start().toEpochMilli();
        }
        return best;
    }

    public boolean hasLicencesNow(Request request) {
        return occupancy.licences.areUnheld(request, nowMillis);
    }

    public void book(Job job, Slot slot) {
        Resources asked = job.spec().resources();
        long[] licences = occupancy.licences.row(asked.licences());
        long start = slot.start().toEpochMilli();
        long end = slot.end().toEpochMilli();
        int uid = job.owner().uid();
        if (!asked.licences().isEmpty())
            occupancy.licences.timeline.book(new Stay(job.id(), uid, false, licences, start, end));
        for (NodeShare share : slot.allocation().shares()) {
            int position = table().position(share.node());
            Timeline timeline = occupancy.timeline(position);
            if (!timeline.isBooked()) bookedNodes.add(position);
            long[] amounts = Room.quantities(
                    table().node(position), share, cluster.config().memoryConsumable());
            timeline.book(new Stay(job.id(), uid, asked.sharing() == Resources.Sharing.SAME_USER, amounts, start, end));
            meter.add(2 * Meter.NODE);
        }
    }

    /** For a preemptor. What is idle of its room is kept from now: a job that was backfilled there would be evicted in turn. */
    public void bookBeingVacated(Job job, Slot slot) {
        vacating.put(job.id(), slot.allocation());
        book(job, slot);
        if (slot.start().toEpochMilli() <= nowMillis) return;
        book(job, new Slot(now, slot.start(), slot.allocation(), slot.limit()));
        for (NodeShare share : slot.allocation().shares())
            handovers.promise(job, share, nowMillis, slot.start().toEpochMilli(), cluster);
    }

    /** The rooms that were being vacated when the bookings were last cleared, by preemptor. */
    public Map<JobId, Allocation> vacatedBefore() {
        return vacatedBefore;
    }

    /** Takes back the latest booking, which must be this one. */
    public void unbook(Job job, Slot slot) {
        if (!job.spec().resources().licences().isEmpty()) occupancy.licences.timeline.unbookLast();
        for (NodeShare share : slot.allocation().shares()) {
            int position = table().position(share.node());
            occupancy.timeline(position).unbookLast();
            occupancy.hints.gained(position);
        }
    }

    /** Lets nothing more start in a partition before this moment: a line without backfill. */
    public void closeUntil(String partition, Instant moment) {
        closedUntil.merge(partition, moment, Search::latest);
    }

    public void clearBookings() {
        for (Integer position = bookedNodes.poll(); position != null; position = bookedNodes.poll()) {
            occupancy.timeline(position).clearBookings();
            occupancy.hints.gained(position);
        }
        occupancy.licences.timeline.clearBookings();
        occupancy.hints.beginAnew();
        handovers.clear();
        vacatedBefore = Collections.unmodifiableMap(vacating);
        vacating = new HashMap<>();
        closedUntil.clear();
    }

    /** The allocation with its GPUs numbered, for a job that starts now. */
    public Allocation withDevices(Allocation allocation) {
        var shares = new ArrayList<NodeShare>(allocation.shares().size());
        for (NodeShare share : allocation.shares()) shares.add(share.gres().isEmpty() ? share : withDevices(share));
        return new Allocation(allocation.partition(), List.copyOf(shares));
    }

    /** As {@link #fitNow}, if some running jobs were gone and others had given up their CPUs. */
    public @Nullable Slot fitWithout(Request request, Set<JobId> gone, Set<JobId> suspended) {
        var names = new TreeSet<String>();
        for (Set<JobId> ids : List.of(gone, suspended)) {
            for (JobId id : ids)
                names.addAll(Objects.requireNonNull(cluster.job(id)).nodes());
        }
        List<Node> nodes =
                names.stream().map(cluster::node).filter(Objects::nonNull).toList();
        nodes.forEach(node -> occupancy.update(without(node, gone, suspended), cluster));
        if (!gone.isEmpty()) nodes.forEach(handovers::complete);
        Slot slot = fitNow(request);
        if (!gone.isEmpty()) nodes.forEach(handovers::undoCompletion);
        nodes.forEach(node -> occupancy.update(node, cluster));
        return slot;
    }

    /** The jobs, running or booked, that have the slot's nodes or the job's licences before it starts. */
    public List<JobId> inTheWay(Job job, Slot slot) {
        var ids = new TreeSet<JobId>();
        long start = slot.start().toEpochMilli();
        for (NodeShare share : slot.allocation().shares()) {
            occupancy
                    .timeline(table().position(share.node()))
                    .leavingBy(nowMillis, start)
                    .forEach(stay -> ids.add(stay.job));
        }
        long[] licences = occupancy.licences.row(job.spec().resources().licences());
        occupancy.licences.timeline.leavingBy(nowMillis, start).forEach(stay -> {
            for (int i = 0; i < licences.length; i++) if (licences[i] > 0 && stay.amounts[i] > 0) ids.add(stay.job);
        });
        return List.copyOf(ids);
    }

    private Instant opens(Request.Option option) {
        return closedUntil.getOrDefault(option.placement().partition().name(), now);
    }

    private NodeShare withDevices(NodeShare share) {
        Node node = Objects.requireNonNull(cluster.node(share.node()));
        List<NodeShare> neighbours =
                node.tenants().stream().map(Node.Tenant::share).toList();
        return Devices.assign(share, node.config(), neighbours);
    }

    private static Node without(Node node, Set<JobId> gone, Set<JobId> suspended) {
        return node.withTenants(node.tenants().stream()
                .filter(tenant -> !gone.contains(tenant.job()))
                .map(each -> suspended.contains(each.job())
                        ? new Node.Tenant(
                                each.job(),
                                each.uid(),
                                each.sharing(),
                                each.share().withCpus(0),
                                each.until())
                        : each)
                .toList());
    }
}
