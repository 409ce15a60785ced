package sluice.fabric.smp;

import java.util.List;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.Field;

/** The state and settings of a port. Addresses and capabilities count only on an end port: an adapter's, or port 0 of a switch. */
public final class PortInfo extends Attribute {
    public static final Field SUBNET_PREFIX = new Field(64, 64);
    public static final Field LID = new Field(128, 16);
    public static final Field MANAGER_LID = new Field(144, 16);
    public static final Field CAPABILITIES = new Field(160, 32);
    public static final Field WIDTHS_ENABLED = new Field(232, 8);
    public static final Field WIDTHS_SUPPORTED = new Field(240, 8);
    public static final Field WIDTH = new Field(248, 8);
    public static final Field SPEEDS_SUPPORTED = new Field(256, 4);
    public static final Field STATE = new Field(260, 4);
    public static final Field PHYSICAL_STATE = new Field(264, 4);
    public static final Field LINK_DOWN_DEFAULT = new Field(268, 4);
    public static final Field LMC = new Field(277, 3);
    public static final Field SPEED = new Field(280, 4);
    public static final Field SPEEDS_ENABLED = new Field(284, 4);
    public static final Field NEIGHBOUR_MTU = new Field(288, 4);
    public static final Field MANAGER_SERVICE_LEVEL = new Field(292, 4);
    public static final Field LANE_CAPACITY = new Field(296, 4);
    public static final Field MTU_CAPACITY = new Field(332, 4);
    public static final Field STALL_COUNT = new Field(336, 3);
    public static final Field HEAD_OF_QUEUE_LIFE = new Field(339, 5);
    public static final Field OPERATIONAL_LANES = new Field(344, 4);
    public static final Field PARTITION_ENFORCEMENT = new Field(348, 2);
    public static final Field CLIENT_REREGISTER = new Field(408, 1);
    public static final Field SUBNET_TIMEOUT = new Field(411, 5);
    public static final Field ERROR_THRESHOLDS = new Field(424, 8);
    public static final Field EXTENDED_SPEED = new Field(496, 4);
    public static final Field EXTENDED_SPEEDS_SUPPORTED = new Field(500, 4);
    public static final Field EXTENDED_SPEEDS_ENABLED = new Field(507, 5);

    public static final int DOWN = 1;
    public static final int INIT = 2;
    public static final int ARMED = 3;
    public static final int ACTIVE = 4;

    /** The {@link #SUBNET_TIMEOUT} that we give ports and paths: 2^18 times 4.096 microseconds, about a second. */
    public static final int PACKET_LIFETIME = 18;

    public static final int IS_MANAGER = 1 << 1;
    public static final int HAS_EXTENDED_SPEEDS = 1 << 14;
    public static final int CAN_REREGISTER = 1 << 25;
    public static final int HAS_MULTICAST_TOP = 1 << 30;

    /** Active, while its link recovers from an error. */
    private static final int ACTIVE_DEFERRED = 5;

    private static final int PHYSICALLY_DISABLED = 3;

    /** Written as zero, these stay as they are. To write back what was read could retrain the link. */
    private static final List<Field> UNCHANGED_BY_ZERO = List.of(
            WIDTHS_ENABLED,
            STATE,
            PHYSICAL_STATE,
            LINK_DOWN_DEFAULT,
            SPEEDS_ENABLED,
            EXTENDED_SPEEDS_ENABLED,
            CLIENT_REREGISTER);

    public PortInfo(byte[] bytes) {
        super(bytes);
    }

    public int lid() {
        return get(LID);
    }

    public boolean has(int capability) {
        return (get(CAPABILITIES) & capability) != 0;
    }

    public PortState state() {
        return switch (get(STATE)) {
            case INIT -> PortState.INIT;
            case ARMED -> PortState.ARMED;
            case ACTIVE, ACTIVE_DEFERRED -> PortState.ACTIVE;
            default -> get(PHYSICAL_STATE) == PHYSICALLY_DISABLED ? PortState.DISABLED : PortState.DOWN;
        };
    }

    /** A copy that would change nothing if it were set. */
    public PortInfo draft() {
        var draft = new PortInfo(bytes().clone());
        for (Field field : UNCHANGED_BY_ZERO) draft.set(field, 0);
        return draft;
    }

    /** The state of a switch's own port may be 0, since it has no link. */
    @Override
    public boolean isPlausible() {
        return get(STATE) <= ACTIVE_DEFERRED;
    }
}
