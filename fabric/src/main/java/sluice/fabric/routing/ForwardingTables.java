package sluice.fabric.routing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import sluice.fabric.graph.Guid;

/** For each switch, the port by which each LID leaves, and the ports on the tree that carries multicast. Immutable. */
public final class ForwardingTables {
    public static final int NO_PORT = 255;
    public static final ForwardingTables NONE = new ForwardingTables(0, Map.of(), Map.of());

    private final int topLid;
    private final Map<Guid, byte[]> tables;
    private final Map<Guid, List<Integer>> treePorts;

    ForwardingTables(int topLid, Map<Guid, byte[]> tables, Map<Guid, List<Integer>> treePorts) {
        this.topLid = topLid;
        this.tables = tables;
        this.treePorts = treePorts;
    }

    /** The highest LID in use. */
    public int topLid() {
        return topLid;
    }

    /** A copy of a switch's table, indexed by LID up to {@link #topLid()}. */
    public byte[] of(Guid device) {
        byte[] table = tables.get(device);
        return table == null ? blank(topLid) : table.clone();
    }

    /** The port by which a LID leaves a switch: 0 for the switch's own, {@link #NO_PORT} if there is no route. */
    public int port(Guid device, int lid) {
        byte[] table = tables.get(device);
        return table == null || lid < 0 || lid > topLid ? NO_PORT : Byte.toUnsignedInt(table[lid]);
    }

    /** A switch's ports on a spanning tree, whose use in any direction makes no credit loop together with these tables. */
    public List<Integer> treePorts(Guid device) {
        return treePorts.getOrDefault(device, List.of());
    }

    static byte[] blank(int topLid) {
        var table = new byte[topLid + 1];
        Arrays.fill(table, (byte) NO_PORT);
        return table;
    }
}
