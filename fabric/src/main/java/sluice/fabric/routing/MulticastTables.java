package sluice.fabric.routing;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;

/**
 * For each switch and multicast LID, the ports to which a packet is copied. A group takes the part of the unicast tables' spanning
 * tree that joins its members, so multicast makes no loop, alone or together with unicast. Immutable.
 */
public final class MulticastTables {
    public static final int FIRST_LID = 0xC000;
    public static final int LIDS_IN_BLOCK = 32;
    private static final int PORTS_IN_POSITION = 16;
    public static final MulticastTables NONE = new MulticastTables();

    /** An end port in a group. One that only sends gets no copies. */
    public record Member(Port port, boolean receives) {}

    private final Map<Guid, Map<Integer, BitSet>> masks = new HashMap<>();
    private int topLid = FIRST_LID - 1;

    private MulticastTables() {}

    /** The groups are given by their LIDs, and the unicast tables must be those of this fabric. */
    public static MulticastTables of(Fabric fabric, ForwardingTables unicast, Map<Integer, List<Member>> groups) {
        var tables = new MulticastTables();
        Map<Integer, Port> uplinks = uplinks(fabric, unicast);
        groups.forEach((lid, members) -> tables.add(lid, members, fabric, uplinks));
        return tables;
    }

    /** The highest LID of a group, or the one before {@link #FIRST_LID}. */
    public int topLid() {
        return topLid;
    }

    /** How many blocks it takes to reach {@link #topLid}. */
    public int blockCount() {
        return Math.ceilDiv(topLid + 1 - FIRST_LID, LIDS_IN_BLOCK);
    }

    /** How many masks it takes to cover a switch's ports. */
    public static int positionCount(Device device) {
        return device.portCount() / PORTS_IN_POSITION + 1;
    }

    public List<Integer> ports(Guid device, int lid) {
        return maskOf(device, lid).stream().boxed().toList();
    }

    /** The 64 bytes of a MulticastForwardingTable attribute: a mask of 16 ports for each of 32 LIDs. */
    public byte[] block(Guid device, int block, int position) {
        var bytes = new byte[2 * LIDS_IN_BLOCK];
        for (int i = 0; i < LIDS_IN_BLOCK; i++) {
            BitSet mask = maskOf(device, FIRST_LID + block * LIDS_IN_BLOCK + i);
            for (int bit = 0; bit < PORTS_IN_POSITION && !mask.isEmpty(); bit++) {
                if (mask.get(position * PORTS_IN_POSITION + bit)) bytes[2 * i + 1 - bit / 8] |= (byte) (1 << (bit % 8));
            }
        }
        return bytes;
    }

    private BitSet maskOf(Guid device, int lid) {
        BitSet mask = masks.getOrDefault(device, Map.of()).get(lid);
        return mask == null ? new BitSet(0) : mask;
    }

    /** Hangs the tree from a switch: for each other switch, by its index, the port towards that one. */
    private static Map<Integer, Port> uplinks(Fabric fabric, ForwardingTables unicast) {
        var uplinks = new HashMap<Integer, Port>();
        var reached = new HashSet<Integer>();
        for (Device root : fabric.switches()) {
            if (!reached.add(root.index())) continue;
            var queue = new ArrayDeque<>(List.of(root));
            for (Device device = queue.poll(); device != null; device = queue.poll()) {
                for (int number : unicast.treePorts(device.guid())) {
                    Port far = fabric.peerOf(device.port(number)).orElseThrow();
                    if (!reached.add(far.device())) continue;
                    uplinks.put(far.device(), far);
                    queue.add(fabric.device(far.device()));
                }
            }
        }
        return uplinks;
    }

    private void add(int lid, Collection<Member> members, Fabric fabric, Map<Integer, Port> uplinks) {
        topLid = Math.max(topLid, lid);
        Set<Integer> homes = new HashSet<>();
        for (Member member : members) {
            Port entrance = member.port().number() == 0
                    ? member.port()
                    : fabric.peerOf(member.port()).orElse(null);
            if (entrance == null || !fabric.device(entrance.device()).isSwitch()) continue;
            homes.add(entrance.device());
            if (member.receives()) copyTo(entrance, lid, fabric);
        }
        var homesBelow = new HashMap<Port, Integer>();
        for (int home : homes) {
            for (Port up = uplinks.get(home);
                    up != null;
                    up = uplinks.get(fabric.peerOf(up).orElseThrow().device())) {
                homesBelow.merge(up, 1, Integer::sum);
            }
        }
        homesBelow.forEach((up, count) -> {
            if (count == homes.size()) return; // No member is on the far side of this cable.
            copyTo(up, lid, fabric);
            copyTo(fabric.peerOf(up).orElseThrow(), lid, fabric);
        });
    }

    private void copyTo(Port port, int lid, Fabric fabric) {
        masks.computeIfAbsent(fabric.device(port.device()).guid(), _ -> new HashMap<>())
                .computeIfAbsent(lid, _ -> new BitSet())
                .set(port.number());
    }
}
