package sluice.fabric.sa;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.sweep.Survey;

/** A fabric with its addresses and routes, as the manager last left it. Immutable. */
final class Subnet {
    final Survey survey;
    final Fabric fabric;
    final ForwardingTables tables;
    /** Those that have a LID. */
    final List<Port> endPorts;

    private final long prefix;
    private final Map<Integer, Port> byLid = new HashMap<>();
    private final Map<Guid, Port> byGuid = new HashMap<>();

    Subnet(Survey survey, ForwardingTables tables) {
        this.survey = survey;
        this.tables = tables;
        fabric = survey.fabric();
        endPorts = survey.endPorts().stream().filter(port -> port.lid() != 0).toList();
        prefix = survey.portInfo(survey.local()).orElseThrow().getLong(PortInfo.SUBNET_PREFIX);
        for (Port port : endPorts) {
            byLid.put(port.lid(), port);
            byGuid.put(port.guid(), port);
        }
    }

    Optional<Port> withLid(int lid) {
        return Optional.ofNullable(byLid.get(lid));
    }

    Optional<Port> withGuid(Guid guid) {
        return Optional.ofNullable(byGuid.get(guid));
    }

    Optional<Port> withGid(Gid gid) {
        return withGuid(new Guid(gid.suffix())).filter(_ -> isLocal(gid));
    }

    boolean isLocal(Gid gid) {
        return gid.prefix() == prefix || gid.prefix() == Gid.LINK_LOCAL;
    }

    Gid gidOf(Guid port) {
        return new Gid(prefix, port.value());
    }

    /** That of its switch, for a port of a switch. */
    int lidOf(Port port) {
        Device device = fabric.device(port.device());
        return (device.isSwitch() ? device.port(0) : port).lid();
    }

    /** Of an end port and its cable. */
    Capacity capacityAt(Port port) {
        Capacity own = Capacity.UNLIMITED.through(port);
        return fabric.peerOf(port).map(own::through).orElse(own);
    }

    /** Of the routes between two end ports, there and back. Empty if either does not arrive. */
    Optional<Capacity> capacityBetween(Port one, Port other) {
        return follow(one, other, Capacity.UNLIMITED).flatMap(there -> follow(other, one, there));
    }

    private Optional<Capacity> follow(Port from, Port to, Capacity before) {
        Capacity capacity = before.through(from);
        Port at = from;
        for (int hops = 0; !at.end().equals(to.end()); hops++) {
            Device device = fabric.device(at.device());
            int exit = device.isSwitch() ? tables.port(device.guid(), to.lid()) : at.number();
            if (exit > device.portCount() || hops > fabric.switches().size() + 1) return Optional.empty();
            Port out = device.port(exit);
            at = exit == 0 ? out : fabric.peerOf(out).orElse(null);
            if (at == null) return Optional.empty();
            capacity = capacity.through(out).through(at);
        }
        return Optional.of(capacity);
    }
}
