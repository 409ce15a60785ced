package sluice.fabric.smp;

import java.util.Arrays;

/** The ports by which a directed packet leaves each node on its way. It needs no LID and no forwarding table. Immutable. */
public final class Route {
    public static final int MAX_HOPS = 63;

    /** To the node that we run on. */
    public static final Route LOCAL = new Route(new byte[0]);

    private final byte[] exits;

    private Route(byte[] exits) {
        this.exits = exits;
    }

    public int hops() {
        return exits.length;
    }

    /** One cable further. */
    public Route then(int port) {
        if (hops() == MAX_HOPS) throw new IllegalStateException("a route has at most " + MAX_HOPS + " hops");
        byte[] longer = Arrays.copyOf(exits, hops() + 1);
        longer[hops()] = (byte) port;
        return new Route(longer);
    }

    void copyTo(byte[] bytes, int offset) {
        System.arraycopy(exits, 0, bytes, offset, exits.length);
    }

    /** As `smpquery -D` takes it: 0,1,19. */
    @Override
    public String toString() {
        var text = new StringBuilder("0");
        for (byte exit : exits) text.append(',').append(Byte.toUnsignedInt(exit));
        return text.toString();
    }
}
