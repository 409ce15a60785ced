package sluice.fabric.sweep;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortStatus;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;

/** Makes a survey of what a sweep saw. It keeps the cables whose two ends were read and have a link, and the nodes that those lead to. */
final class SurveyBuilder {
    private final Collection<Sighting> seen;
    private final List<String> gaps;
    private final FabricBuilder fabric = new FabricBuilder();

    SurveyBuilder(Collection<Sighting> seen, List<String> gaps) {
        this.seen = seen;
        this.gaps = new ArrayList<>(gaps);
    }

    Survey build(Sighting local) {
        for (Sighting node : seen) dropDoubtfulCables(node);
        // In order of GUID, so that the same fabric gets the same routes whatever answered first.
        List<Sighting> nodes = reachableFrom(local).stream()
                .sorted(Comparator.comparing(node -> node.first.guid()))
                .toList();
        for (Sighting node : nodes)
            node.index = fabric.add(node.first.kind(), node.first.guid(), node.first.portCount());
        for (Sighting node : nodes) describe(node);
        return new Survey(
                fabric.build(), new Port.End(local.index, local.endPort(local.first.entryPort())), nodes, gaps);
    }

    private void dropDoubtfulCables(Sighting node) {
        for (int port = 1; port < node.ports.length; port++) {
            Sighting neighbour = node.neighbours[port];
            PortInfo info = node.ports[port];
            if (neighbour == null || (info != null && info.state().hasLink() && node.isUsable())) continue;
            if (info != null && !info.state().hasLink())
                gaps.add("The link of " + node.name(port) + " changed during the sweep.");
            neighbour.neighbours[node.neighbourPorts[port]] = null;
            node.neighbours[port] = null;
        }
    }

    private static Set<Sighting> reachableFrom(Sighting local) {
        var reached = new HashSet<>(Set.of(local));
        var frontier = new ArrayDeque<>(reached);
        while (!frontier.isEmpty()) {
            for (Sighting neighbour : frontier.remove().neighbours) {
                if (neighbour != null && reached.add(neighbour)) frontier.add(neighbour);
            }
        }
        return reached;
    }

    private void describe(Sighting node) {
        fabric.describe(node.index, node.description);
        long system = node.first.getLong(NodeInfo.SYSTEM_GUID);
        if (system != 0) fabric.system(node.index, new Guid(system));
        for (int port = 0; port < node.ports.length; port++) {
            PortInfo info = node.ports[port];
            PortInfo endPort = node.ports[node.endPort(port)];
            if (info == null || endPort == null) continue;
            PortStatus status = Rates.status(info, endPort, node.fdr10.get(port));
            NodeInfo identity = node.identities[port];
            if (identity != null) {
                fabric.portGuid(node.index, port, identity.portGuid());
                status = status.withLid(info.lid(), info.get(PortInfo.LMC));
            }
            fabric.status(node.index, port, status);
            Sighting neighbour = node.neighbours[port];
            if (neighbour != null) fabric.cable(node.index, port, neighbour.index, node.neighbourPorts[port]);
        }
    }
}
