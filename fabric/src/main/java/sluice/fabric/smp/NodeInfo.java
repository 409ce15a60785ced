package sluice.fabric.smp;

import java.util.List;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.Field;

/** What a node is, and by which of its ports the question reached it. */
public final class NodeInfo extends Attribute {
    public static final Field TYPE = new Field(16, 8);
    public static final Field PORT_COUNT = new Field(24, 8);
    public static final Field SYSTEM_GUID = new Field(32, 64);
    public static final Field NODE_GUID = new Field(96, 64);
    public static final Field PORT_GUID = new Field(160, 64);
    public static final Field PARTITION_CAPACITY = new Field(224, 16);
    public static final Field ENTRY_PORT = new Field(288, 8);
    public static final Field VENDOR = new Field(296, 24);

    /** By their types, from 1. */
    private static final List<Device.Kind> KINDS = List.of(Device.Kind.ADAPTER, Device.Kind.SWITCH, Device.Kind.ROUTER);

    public NodeInfo(byte[] bytes) {
        super(bytes);
    }

    public Device.Kind kind() {
        return KINDS.get(get(TYPE) - 1);
    }

    public boolean isSwitch() {
        return kind() == Device.Kind.SWITCH;
    }

    public Guid guid() {
        return new Guid(getLong(NODE_GUID));
    }

    public Guid portGuid() {
        return new Guid(getLong(PORT_GUID));
    }

    public int portCount() {
        return get(PORT_COUNT);
    }

    public int entryPort() {
        return get(ENTRY_PORT);
    }

    @Override
    public boolean isPlausible() {
        return get(TYPE) >= 1
                && get(TYPE) <= KINDS.size()
                && getLong(NODE_GUID) != 0
                && portCount() >= 1
                && portCount() <= Device.MAX_PORTS
                && entryPort() >= (isSwitch() ? 0 : 1)
                && entryPort() <= portCount();
    }
}
