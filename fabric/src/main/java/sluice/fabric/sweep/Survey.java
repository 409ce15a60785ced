package sluice.fabric.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortStatus;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.SwitchInfo;

/**
 * What one sweep found: the fabric, the attributes as its nodes gave them, and the way to each. Immutable. Of an adapter it knows only
 * the ports that are on this subnet; the others count as down.
 */
public final class Survey {
    private final Fabric fabric;
    private final Port.End local;
    private final List<Sighting> nodes;
    private final List<String> gaps;

    Survey(Fabric fabric, Port.End local, List<Sighting> nodes, List<String> gaps) {
        this.fabric = fabric;
        this.local = local;
        this.nodes = nodes;
        this.gaps = gaps.stream().sorted().toList();
    }

    /** Its devices are in order of GUID. */
    public Fabric fabric() {
        return fabric;
    }

    /** The port that the sweep started from. */
    public Port.End local() {
        return local;
    }

    /** A sentence for each thing that could not be read. If there is none, the fabric is all there. */
    public List<String> gaps() {
        return gaps;
    }

    /** The ports that take a LID: port 0 of each switch, and those of other devices that are on this subnet. */
    public List<Port> endPorts() {
        var endPorts = new ArrayList<Port>();
        for (Device device : fabric.devices()) {
            if (device.isSwitch()) endPorts.add(device.port(0));
            else
                for (Port port : device.ports())
                    if (port.peer() != null || port.end().equals(local)) endPorts.add(port);
        }
        return endPorts;
    }

    /** For any port of a switch, and for end ports. */
    public Route route(Port.End port) {
        Sighting node = nodes.get(port.device());
        return Objects.requireNonNull(node.routes[node.endPort(port.port())]);
    }

    /** For any port of a switch, and for end ports. */
    public NodeInfo nodeInfo(Port.End port) {
        Sighting node = nodes.get(port.device());
        return Objects.requireNonNull(node.identities[node.endPort(port.port())]);
    }

    /** Present at least for end ports and cabled ones. */
    public Optional<PortInfo> portInfo(Port.End port) {
        return Optional.ofNullable(nodes.get(port.device()).ports[port.port()]);
    }

    public SwitchInfo switchInfo(int device) {
        return Objects.requireNonNull(nodes.get(device).switchInfo);
    }

    /** This survey with the newer answers of some ports. */
    public Survey with(Map<Port.End, PortInfo> ports, Map<Integer, SwitchInfo> switches) {
        List<Sighting> copies = nodes.stream().map(Sighting::new).toList();
        FabricBuilder changed = fabric.toBuilder();
        ports.forEach((end, info) -> {
            Sighting node = copies.get(end.device());
            node.ports[end.port()] = info;
            PortStatus status = fabric.port(end).status().withState(info.state());
            if (node.identities[end.port()] != null) status = status.withLid(info.lid(), info.get(PortInfo.LMC));
            changed.status(end.device(), end.port(), status);
        });
        switches.forEach((device, info) -> copies.get(device).switchInfo = info);
        return new Survey(changed.build(), local, copies, gaps);
    }
}
