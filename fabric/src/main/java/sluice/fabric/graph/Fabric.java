package sluice.fabric.graph;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The devices of a subnet and the cables between them. Immutable. Devices are numbered from 0 in the order in which they were
 * added, so that algorithms can keep arrays by device; only GUIDs hold from one fabric to the next. Every cable is known at both ends.
 */
public final class Fabric {
    /** As many as a subnet has unicast LIDs. */
    public static final int MAX_DEVICES = 0xBFFF;

    private final List<Device> devices;
    private final List<Device> switches;
    private final Map<Guid, Integer> indices;

    Fabric(List<Device> devices, Map<Guid, Integer> indices) {
        this.devices = List.copyOf(devices);
        this.switches = devices.stream().filter(Device::isSwitch).toList();
        this.indices = new HashMap<>(indices);
    }

    public List<Device> devices() {
        return devices;
    }

    public List<Device> switches() {
        return switches;
    }

    public Device device(int index) {
        return devices.get(index);
    }

    public Optional<Device> find(Guid guid) {
        return Optional.ofNullable(indices.get(guid)).map(devices::get);
    }

    public Port port(Port.End end) {
        return device(end.device()).port(end.port());
    }

    /** The port at the other end of a port's cable. */
    public Optional<Port> peerOf(Port port) {
        return Optional.ofNullable(port.peer()).map(this::port);
    }

    /** The device at the other end of a port's cable. */
    public Optional<Device> neighbourAt(Port port) {
        return Optional.ofNullable(port.peer()).map(end -> device(end.device()));
    }

    /** A builder that holds this fabric, with the same indices. */
    public FabricBuilder toBuilder() {
        var builder = new FabricBuilder();
        for (Device device : devices) {
            builder.add(device.kind(), device.guid(), device.portCount());
            builder.describe(device.index(), device.description()).system(device.index(), device.systemGuid());
            for (Port port : device.ports()) {
                builder.portGuid(device.index(), port.number(), port.guid());
                builder.status(device.index(), port.number(), port.status());
                Port.End peer = port.peer();
                if (peer != null && peer.device() <= device.index()) {
                    builder.cable(device.index(), port.number(), peer.device(), peer.port());
                }
            }
        }
        return builder;
    }
}
