package sluice.fabric.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;

/** The management agent of one simulated device. It is as strict as hardware about the order of port states. */
public final class MemoryNode {
    private static final int UNICAST_CAPACITY = 4_096;

    private final Device device;
    private final PortInfo[] ports;
    private final Map<List<Integer>, byte[]> blocks = new ConcurrentHashMap<>();
    private final AtomicInteger reregistrations = new AtomicInteger();
    private volatile SwitchInfo switchInfo;

    MemoryNode(Device device) {
        this.device = device;
        ports = new PortInfo[device.portCount() + 1];
        restart();
    }

    public PortInfo port(int number) {
        return ports[number];
    }

    public SwitchInfo switchInfo() {
        return switchInfo;
    }

    public int reregistrations() {
        return reregistrations.get();
    }

    /** A block of a table, to read or to change. That of a new forwarding table is full of rubbish. */
    public byte[] block(int attribute, int modifier) {
        return blocks.computeIfAbsent(List.of(attribute, modifier), _ -> {
            var block = new byte[Smp.DATA_BYTES];
            if (attribute == Smp.UNICAST_TABLE) Arrays.fill(block, (byte) 1);
            return block;
        });
    }

    int exitFor(int lid) {
        if (lid > switchInfo.get(SwitchInfo.UNICAST_TOP)) return ForwardingTables.NO_PORT;
        return Byte.toUnsignedInt(block(Smp.UNICAST_TABLE, lid / 64)[lid % 64]);
    }

    void restart() {
        blocks.clear();
        var info = new SwitchInfo(new byte[Smp.DATA_BYTES]);
        info.set(SwitchInfo.UNICAST_CAPACITY, UNICAST_CAPACITY);
        info.set(SwitchInfo.MULTICAST_CAPACITY, 1_024);
        switchInfo = info;
        for (Port port : device.ports()) {
            var fresh = new PortInfo(new byte[Smp.DATA_BYTES]);
            for (Field field : List.of(PortInfo.WIDTH, PortInfo.SPEED, PortInfo.EXTENDED_SPEED)) fresh.set(field, 2);
            fresh.set(
                    PortInfo.CAPABILITIES,
                    PortInfo.HAS_EXTENDED_SPEEDS | (device.isSwitch() ? 0 : PortInfo.CAN_REREGISTER));
            fresh.set(PortInfo.MTU_CAPACITY, device.isSwitch() ? 5 : 4);
            fresh.set(PortInfo.LANE_CAPACITY, device.isSwitch() ? 3 : 4);
            fresh.set(PortInfo.STATE, port.number() == 0 ? PortInfo.ACTIVE : PortInfo.DOWN);
            ports[port.number()] = fresh;
        }
    }

    void setLink(int port, boolean up) {
        ports[port].set(PortInfo.STATE, up ? PortInfo.INIT : PortInfo.DOWN);
        switchInfo.set(SwitchInfo.PORT_CHANGED, 1);
    }

    /** The function gives the state at the other end of a port's cable. */
    Mad answer(Mad request, int entry, IntUnaryOperator farState) {
        boolean set = request.method() == Mad.SET;
        byte[] data = Smp.data(request);
        byte[] answer = switch (request.attribute()) {
            case Smp.NODE_DESCRIPTION -> Arrays.copyOf(device.description().getBytes(UTF_8), Smp.DATA_BYTES);
            case Smp.NODE_INFO -> nodeInfo(entry);
            case Smp.SWITCH_INFO -> set ? setSwitch(new SwitchInfo(data)) : switchInfo.bytes();
            case Smp.PORT_INFO -> {
                int number = request.modifier() & 0xFF;
                if (number == 0 && !device.isSwitch()) number = entry;
                if (!set) yield ports[number].bytes();
                yield device.isSwitch() || number == entry ? setPort(number, new PortInfo(data), farState) : null;
            }
            case Smp.PARTITION_TABLE, Smp.UNICAST_TABLE, Smp.MULTICAST_TABLE -> {
                int modifier =
                        request.attribute() == Smp.PARTITION_TABLE && !device.isSwitch() ? entry : request.modifier();
                if (set) blocks.put(List.of(request.attribute(), modifier), data);
                yield block(request.attribute(), modifier);
            }
            default -> null;
        };
        return answer == null
                ? request.response(Mad.GET_RESPONSE, Mad.STATUS_BAD_VALUE)
                : Smp.answer(request, 0, answer);
    }

    private byte[] nodeInfo(int entry) {
        var info = new NodeInfo(new byte[Smp.DATA_BYTES]);
        info.set(NodeInfo.TYPE, device.isSwitch() ? 2 : 1);
        info.set(NodeInfo.PORT_COUNT, device.portCount());
        info.set(NodeInfo.NODE_GUID, device.systemGuid().value());
        info.set(NodeInfo.PORT_GUID, (device.guid().value() << 8) + (device.isSwitch() ? 0 : entry));
        info.set(NodeInfo.PARTITION_CAPACITY, 8);
        info.set(NodeInfo.ENTRY_PORT, entry);
        return info.bytes();
    }

    private byte[] setSwitch(SwitchInfo wanted) {
        wanted.set(SwitchInfo.PORT_CHANGED, switchInfo.portChanged() && !wanted.portChanged() ? 1 : 0);
        switchInfo = wanted;
        return wanted.bytes();
    }

    private byte[] setPort(int number, PortInfo wanted, IntUnaryOperator farState) {
        int state = wanted.get(PortInfo.STATE);
        int now = ports[number].get(PortInfo.STATE);
        if (state != 0 && (state != now + 1 || now == PortInfo.DOWN || farState.applyAsInt(number) < now)) return null;
        if (state == 0) wanted.set(PortInfo.STATE, now);
        reregistrations.addAndGet(wanted.get(PortInfo.CLIENT_REREGISTER));
        wanted.set(PortInfo.CLIENT_REREGISTER, 0);
        wanted.set(PortInfo.CAPABILITIES, ports[number].get(PortInfo.CAPABILITIES));
        ports[number] = wanted;
        return wanted.bytes();
    }
}
