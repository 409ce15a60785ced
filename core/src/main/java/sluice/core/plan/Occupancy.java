package sluice.core.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Room;
import sluice.core.state.IdMap;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.resource.Resources;

/**
 * The running jobs of one configuration, as timelines and indexes. It follows the snapshots by their differences, so its
 * upkeep costs what changed and not what there is.
 */
final class Occupancy {
    final NodeTable table;
    final FreeIndex free;
    final Hints hints;
    final Licences licences;

    private final Timeline[] timelines;
    private final List<List<Resident>> residents = new ArrayList<>();
    private IdMap<Node> nodes = IdMap.empty();

    /** A job's licences are kept with its first node. */
    @SuppressWarnings("ReferenceEquality") // Comparing whole shares would cost more than housing a tenant anew.
    private record Resident(
            Node.Tenant tenant, Stay onNode, @Nullable Stay onLicences) {
        boolean is(Node.Tenant other) {
            return tenant == other;
        }
    }

    Occupancy(NodeTable table) {
        this.table = table;
        free = new FreeIndex(table);
        hints = new Hints(table, free);
        licences = new Licences(table.config().licences());
        timelines = new Timeline[table.size()];
        for (int position = 0; position < table.size(); position++) {
            timelines[position] = new Timeline(Room.quantities(table.node(position)));
            residents.add(new ArrayList<>());
        }
    }

    Timeline timeline(int position) {
        return timelines[position];
    }

    void follow(Snapshot cluster) {
        cluster.nodes().forEachChangedSince(nodes, node -> update(node, cluster));
        nodes = cluster.nodes();
    }

    /** Takes this version of a node for the true one. */
    void update(Node node, Snapshot cluster) {
        int position = table.position(node.name());
        if (position < 0) return;
        Timeline timeline = timelines[position];
        List<Resident> present = residents.get(position);
        List<Node.Tenant> tenants = node.tenants();
        int kept = 0;
        for (int i = 0; i < present.size(); i++) {
            Resident resident = present.get(i);
            if (kept < tenants.size() && resident.is(tenants.get(kept))) present.set(kept++, resident);
            else evict(timeline, resident);
        }
        boolean serviceChanged = node.takesJobs() != free.isInService(position);
        if (serviceChanged || kept < present.size()) hints.gained(position);
        present.subList(kept, present.size()).clear();
        for (int i = kept; i < tenants.size(); i++) present.add(house(position, tenants.get(i), cluster));
        free.update(position, timeline, node.takesJobs(), node.isAwake());
    }

    private Resident house(int position, Node.Tenant tenant, Snapshot cluster) {
        var stay = new Stay(
                tenant.job(),
                tenant.uid(),
                tenant.sharing() == Resources.Sharing.SAME_USER,
                Room.quantities(
                        table.node(position), tenant.share(), table.config().memoryConsumable()),
                Profile.ALWAYS,
                tenant.until().toEpochMilli());
        timelines[position].house(stay);
        Job job = licences.areCounted() ? cluster.job(tenant.job()) : null;
        if (job == null || !keepsLicencesOn(job, tenant.share().node())) return new Resident(tenant, stay, null);
        Stay onLicences = stay.taking(licences.row(job.spec().resources().licences()));
        licences.timeline.house(onLicences);
        return new Resident(tenant, stay, onLicences);
    }

    private boolean keepsLicencesOn(Job job, String node) {
        if (job.spec().resources().licences().isEmpty()) return false;
        for (String name : job.nodes()) if (table.position(name) >= 0) return name.equals(node);
        return false;
    }

    private void evict(Timeline timeline, Resident resident) {
        timeline.evict(resident.onNode());
        Stay onLicences = resident.onLicences();
        if (onLicences != null) licences.timeline.evict(onLicences);
    }
}
