package sluice.fabric.smp;

import sluice.fabric.graph.Fabric;
import sluice.fabric.mad.Field;

/** The sizes of a switch's tables, and whether one of its ports has gone up or down. */
public final class SwitchInfo extends Attribute {
    public static final Field UNICAST_CAPACITY = new Field(0, 16);
    public static final Field MULTICAST_CAPACITY = new Field(32, 16);

    /** The switch drops packets for higher LIDs. */
    public static final Field UNICAST_TOP = new Field(48, 16);

    public static final Field PACKET_LIFE = new Field(88, 5);

    /** Stays set until a 1 is written to it. */
    public static final Field PORT_CHANGED = new Field(93, 1);

    public static final Field ENHANCED_PORT_0 = new Field(132, 1);
    public static final Field MULTICAST_TOP = new Field(144, 16);

    public SwitchInfo(byte[] bytes) {
        super(bytes);
    }

    public boolean portChanged() {
        return get(PORT_CHANGED) != 0;
    }

    /** A copy to set. It acknowledges the change that this one tells of, and no later one. */
    public SwitchInfo draft() {
        return new SwitchInfo(bytes().clone());
    }

    @Override
    public boolean isPlausible() {
        return get(UNICAST_TOP) <= Fabric.MAX_DEVICES;
    }
}
