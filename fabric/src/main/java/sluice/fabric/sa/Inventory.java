package sluice.fabric.sa;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.routing.MulticastTables;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.smp.Smp;

/** The records that repeat what the sweep has read: of nodes, ports, GUIDs, links, switches, their tables and the manager. Each starts with a LID. */
final class Inventory {
    private static final List<Component> NODE =
            Component.inOrder(16, 16, 8, 8, 8, 8, 64, 64, 64, 16, 16, 32, 8, 24, 512);
    private static final List<Component> PORT = Component.inOrder(
            16, 8, 8, 64, 64, 16, 16, 32, 16, 16, 8, 8, 8, 8, 4, 4, 4, 4, 2, 3, 3, 4, 4, 4, 4, 4, 4, 8, 8, 8, 4, 4, 3,
            5, 4, 1, 1, 1, 1, 16, 16, 16, 8);
    private static final List<Component> LINK = Component.inOrder(16, 8, 8, 16);
    private static final List<Component> SWITCH = Component.inOrder(16, 16, 16, 16, 16, 16);
    private static final List<Component> TABLE_BLOCK = Component.inOrder(16, 16);
    private static final List<Component> MULTICAST_BLOCK = Component.inOrder(16, 4, 3, 9);
    private static final List<Component> GUID_BLOCK = Component.inOrder(16, 8, 8, 32, 64, 64, 64, 64, 64, 64, 64, 64);
    private static final List<Component> MANAGER = Component.inOrder(16, 16, 64, 64, 32, 4, 4);

    private static final Component LID = NODE.getFirst();
    private static final Component PORT_OF_NODE = NODE.get(12);
    private static final Component MANAGEMENT_KEY = PORT.get(3);
    private static final Component CAPABILITIES = PORT.get(7);
    private static final Component MANAGER_KEY = MANAGER.get(3);
    private static final List<Component> PORT_BUT_CAPABILITIES =
            PORT.stream().filter(each -> !each.equals(CAPABILITIES)).toList();
    private static final int POSITION_SHIFT = 12;
    private static final int NODE_INFO_BYTES = 40;
    private static final int SWITCH_INFO_BYTES = 20;
    private static final int SM_INFO_BYTES = 21;

    private final Subnet subnet;
    private final Query query;

    Inventory(Subnet subnet, Query query) {
        this.subnet = subnet;
        this.query = query;
    }

    Stream<byte[]> nodes() {
        return endPorts().map(this::node).filter(record -> query.matches(record, NODE));
    }

    private byte[] node(Port port) {
        byte[] description = subnet.fabric.device(port.device()).description().getBytes(UTF_8);
        byte[] record = start(port, NODE_INFO_BYTES + Smp.DATA_BYTES)
                .put(subnet.survey.nodeInfo(port.end()).bytes(), 0, NODE_INFO_BYTES)
                .put(Arrays.copyOf(description, Smp.DATA_BYTES))
                .array();
        PORT_OF_NODE.set(record, port.number()); // A switch has told by which port the sweep came in.
        return record;
    }

    Stream<byte[]> ports() {
        return allPorts()
                .flatMap(port -> subnet.survey.portInfo(port.end()).map(info -> port(port, info.bytes())).stream())
                .filter(record -> query.matches(record, PORT_BUT_CAPABILITIES) && hasCapabilities(record));
    }

    private byte[] port(Port port, byte[] info) {
        byte[] record = start(port, Smp.DATA_BYTES)
                .put(2, (byte) port.number())
                .put(info)
                .array();
        MANAGEMENT_KEY.set(record, 0);
        return record;
    }

    /** With the modifier's first bit, a port may have more capabilities than those asked for. */
    private boolean hasCapabilities(byte[] record) {
        int wanted = query.get(CAPABILITIES);
        return !query.gives(CAPABILITIES)
                || (CAPABILITIES.get(record) & (query.modifier() < 0 ? wanted : -1)) == wanted;
    }

    Stream<byte[]> links() {
        return allPorts()
                .flatMap(near -> subnet.fabric.peerOf(near).map(far -> link(near, far)).stream())
                .filter(record -> query.matches(record, LINK));
    }

    private byte[] link(Port near, Port far) {
        return start(near, Short.BYTES)
                .put(2, (byte) near.number())
                .put(3, (byte) far.number())
                .putShort((short) subnet.lidOf(far))
                .array();
    }

    Stream<byte[]> switches() {
        return switchPorts()
                .map(port -> start(port, SWITCH_INFO_BYTES)
                        .put(subnet.survey.switchInfo(port.device()).bytes(), 0, SWITCH_INFO_BYTES)
                        .array())
                .filter(record -> query.matches(record, SWITCH));
    }

    Stream<byte[]> tableBlocks() {
        return switchPorts()
                .flatMap(port -> IntStream.rangeClosed(0, subnet.tables.topLid() / Smp.DATA_BYTES)
                        .mapToObj(block -> tableBlock(port, block)))
                .filter(record -> query.matches(record, TABLE_BLOCK));
    }

    private byte[] tableBlock(Port port, int block) {
        Guid device = subnet.fabric.device(port.device()).guid();
        var exits = new byte[Smp.DATA_BYTES];
        for (int i = 0; i < exits.length; i++) exits[i] = (byte) subnet.tables.port(device, block * exits.length + i);
        return block(port, block, exits);
    }

    Stream<byte[]> multicastBlocks(MulticastTables tables) {
        return switchPorts()
                .flatMap(port -> IntStream.range(0, tables.blockCount())
                        .boxed()
                        .flatMap(block -> multicastBlocks(tables, port, block)))
                .filter(record -> query.matches(record, MULTICAST_BLOCK));
    }

    private Stream<byte[]> multicastBlocks(MulticastTables tables, Port port, int block) {
        Device device = subnet.fabric.device(port.device());
        return IntStream.range(0, MulticastTables.positionCount(device))
                .mapToObj(position ->
                        block(port, position << POSITION_SHIFT | block, tables.block(device.guid(), block, position)));
    }

    /** We give out no aliases, so each port has one block, with its own GUID. */
    Stream<byte[]> guids() {
        return endPorts()
                .map(port -> block(
                        port,
                        0,
                        ByteBuffer.allocate(Smp.DATA_BYTES)
                                .putLong(port.guid().value())
                                .array()))
                .filter(record -> query.matches(record, GUID_BLOCK));
    }

    private byte[] block(Port port, int number, byte[] content) {
        return start(port, Integer.BYTES + content.length)
                .putShort(2, (short) number)
                .putInt(0)
                .put(content)
                .array();
    }

    Stream<byte[]> manager(SmInfo info) {
        byte[] record = start(subnet.fabric.port(subnet.survey.local()), SM_INFO_BYTES)
                .put(info.bytes(), 0, SM_INFO_BYTES)
                .array();
        MANAGER_KEY.set(record, 0);
        return Stream.of(record).filter(_ -> query.matches(record, MANAGER));
    }

    private Stream<Port> endPorts() {
        return query.gives(LID) ? subnet.withLid(query.get(LID)).stream() : subnet.endPorts.stream();
    }

    private Stream<Port> switchPorts() {
        return endPorts().filter(port -> port.number() == 0);
    }

    private Stream<Port> allPorts() {
        return endPorts()
                .flatMap(port ->
                        port.number() == 0 ? subnet.fabric.device(port.device()).ports().stream() : Stream.of(port));
    }

    /** A record with its LID, two bytes that are still zero, and room for more. */
    private ByteBuffer start(Port port, int moreBytes) {
        return ByteBuffer.allocate(Integer.BYTES + moreBytes)
                .putShort((short) subnet.lidOf(port))
                .putShort((short) 0);
    }
}
