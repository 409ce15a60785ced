package sluice.fabric.smp;

import java.util.Arrays;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;

/** Makes and reads subnet management packets. Each carries one attribute of 64 bytes. */
public final class Smp {
    public static final int DATA_BYTES = 64;

    public static final int NODE_DESCRIPTION = 0x10;
    public static final int NODE_INFO = 0x11;
    public static final int SWITCH_INFO = 0x12;
    public static final int PORT_INFO = 0x15;
    public static final int PARTITION_TABLE = 0x16;
    public static final int UNICAST_TABLE = 0x19;
    public static final int MULTICAST_TABLE = 0x1B;
    public static final int SM_INFO = 0x20;
    public static final int MELLANOX_PORT_INFO = 0xFF90;

    private static final int DATA_AT = 64;

    private static final Field SOURCE_AND_DESTINATION = new Field(256, 32);

    private Smp() {}

    public static Packet get(Route route, int attribute, int modifier) {
        return directed(route, Mad.request(Mad.CLASS_DIRECTED, Mad.GET, attribute, modifier));
    }

    public static Packet get(int lid, int attribute, int modifier) {
        return new Packet(Address.subnetAgent(lid), Mad.request(Mad.CLASS_SUBNET, Mad.GET, attribute, modifier));
    }

    public static Packet set(Route route, int attribute, int modifier, byte[] data) {
        return directed(route, filled(Mad.request(Mad.CLASS_DIRECTED, Mad.SET, attribute, modifier), data));
    }

    public static Mad answer(Mad request, int status, byte[] data) {
        return filled(request.response(Mad.GET_RESPONSE, status), data);
    }

    public static byte[] data(Mad mad) {
        return Arrays.copyOfRange(mad.bytes(), DATA_AT, DATA_AT + DATA_BYTES);
    }

    private static Mad filled(Mad mad, byte[] data) {
        System.arraycopy(data, 0, mad.bytes(), DATA_AT, DATA_BYTES);
        return mad;
    }

    private static Packet directed(Route route, Mad mad) {
        mad.bytes()[Mad.HOP_COUNT_AT] = (byte) route.hops();
        SOURCE_AND_DESTINATION.set(mad.bytes(), 0, -1); // The permissive LID twice: no part of the way goes by LID.
        route.copyTo(mad.bytes(), Mad.EXITS_AT);
        return new Packet(Address.DIRECTED, mad);
    }
}
