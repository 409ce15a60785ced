package sluice.fabric.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a {@link Fabric}, in any order, on one thread. What no fabric can have (a GUID twice, a port that its device lacks, two
 * cables in one port) throws IllegalArgumentException and changes nothing. A port without a status is ACTIVE if it is cabled or is a
 * switch's own, and otherwise DOWN.
 */
public final class FabricBuilder {
    private static final PortStatus ACTIVE = PortStatus.of(PortState.ACTIVE);

    private final List<Draft> drafts = new ArrayList<>();
    private final Map<Guid, Integer> indices = new HashMap<>();

    private static final class Draft {
        final Device.Kind kind;
        final Guid guid;
        final @Nullable Guid[] portGuids;
        final @Nullable PortStatus[] statuses;
        final Port.@Nullable End[] peers;
        Guid systemGuid;
        String description = "";

        Draft(Device.Kind kind, Guid guid, int portCount) {
            this.kind = kind;
            this.guid = guid;
            systemGuid = guid;
            portGuids = new Guid[portCount + 1];
            statuses = new PortStatus[portCount + 1];
            peers = new Port.End[portCount + 1];
        }
    }

    /** Adds a device with the ports 1 to portCount, and 0 if it is a switch. Returns its index. */
    public int add(Device.Kind kind, Guid guid, int portCount) {
        if (portCount < 1 || portCount > Device.MAX_PORTS)
            throw impossible(guid + " cannot have " + portCount + " ports");
        if (indices.containsKey(guid)) throw impossible("two devices have the GUID " + guid);
        if (drafts.size() == Fabric.MAX_DEVICES)
            throw impossible("a subnet has at most " + Fabric.MAX_DEVICES + " devices");
        indices.put(guid, drafts.size());
        drafts.add(new Draft(kind, guid, portCount));
        return drafts.size() - 1;
    }

    public OptionalInt indexOf(Guid guid) {
        Integer index = indices.get(guid);
        return index == null ? OptionalInt.empty() : OptionalInt.of(index);
    }

    public FabricBuilder describe(int device, String description) {
        drafts.get(device).description = description;
        return this;
    }

    public FabricBuilder system(int device, Guid systemGuid) {
        drafts.get(device).systemGuid = systemGuid;
        return this;
    }

    /** Of a switch, only that of port 0 counts; it is the switch's own unless given. */
    public FabricBuilder portGuid(int device, int port, Guid guid) {
        having(device, port).portGuids[port] = guid;
        return this;
    }

    public FabricBuilder status(int device, int port, PortStatus status) {
        having(device, port).statuses[port] = status;
        return this;
    }

    public Optional<Port.End> peerOf(int device, int port) {
        return Optional.ofNullable(having(device, port).peers[port]);
    }

    /** Joins two ports. Telling of the same cable again, from either end, changes nothing. */
    public FabricBuilder cable(int device, int port, int otherDevice, int otherPort) {
        var near = new Port.End(device, port);
        var far = new Port.End(otherDevice, otherPort);
        requireFree(near, far);
        requireFree(far, near);
        drafts.get(device).peers[port] = far;
        drafts.get(otherDevice).peers[otherPort] = near;
        return this;
    }

    /** Takes out the cable of a port, if it has one, and leaves both ends DOWN. */
    public FabricBuilder cut(int device, int port) {
        peerOf(device, port).ifPresent(far -> {
            for (Port.End end : List.of(far, new Port.End(device, port))) {
                Draft draft = drafts.get(end.device());
                draft.peers[end.port()] = null;
                PortStatus status = draft.statuses[end.port()];
                if (status != null) draft.statuses[end.port()] = status.withState(PortState.DOWN);
            }
        });
        return this;
    }

    public Fabric build() {
        var devices = new ArrayList<Device>(drafts.size());
        for (Draft draft : drafts) {
            var ports = new ArrayList<Port>(draft.peers.length);
            for (int number = draft.kind.firstPort(); number < draft.peers.length; number++) {
                ports.add(port(devices.size(), draft, number));
            }
            devices.add(new Device(devices.size(), draft.kind, draft.guid, draft.systemGuid, draft.description, ports));
        }
        return new Fabric(devices, indices);
    }

    private static Port port(int device, Draft draft, int number) {
        boolean onSwitch = draft.kind == Device.Kind.SWITCH;
        Guid guid = draft.portGuids[onSwitch ? 0 : number];
        if (guid == null) guid = onSwitch ? draft.guid : Guid.UNKNOWN;
        Port.End peer = draft.peers[number];
        PortStatus status = draft.statuses[number];
        if (status == null) status = peer != null || number == 0 ? ACTIVE : PortStatus.DOWN;
        return new Port(device, number, guid, status, peer);
    }

    private void requireFree(Port.End end, Port.End wanted) {
        Draft draft = having(end.device(), end.port());
        if (end.port() == 0 || end.equals(wanted))
            throw impossible("port " + end.port() + " of " + draft.guid + " cannot take that cable");
        Port.End peer = draft.peers[end.port()];
        if (peer != null && !peer.equals(wanted))
            throw impossible("port " + end.port() + " of " + draft.guid + " has two cables");
    }

    private Draft having(int device, int port) {
        Draft draft = drafts.get(device);
        if (port < draft.kind.firstPort() || port >= draft.peers.length)
            throw impossible(draft.guid + " has no port " + port);
        return draft;
    }

    private static IllegalArgumentException impossible(String what) {
        return new IllegalArgumentException(what);
    }
}
