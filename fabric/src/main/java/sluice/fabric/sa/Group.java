package sluice.fabric.sa;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.fabric.graph.Guid;
import sluice.fabric.sa.Rejection.Status;
import sluice.fabric.smp.PortInfo;

/** A multicast group: terms that never change, kept as a record without a member, and its members. {@link Groups} guards those. */
final class Group {
    /** IPoIB's broadcast group in the default partition (RFC 4391). Hosts join it, and make all other groups like it. */
    static final Gid BROADCAST = new Gid(0xFF12_401B_FFFF_0000L, 0xFFFF_FFFFL);

    private static final List<Component> ALL =
            Component.inOrder(128, 128, 32, 16, 2, 6, 8, 16, 2, 6, 2, 6, 4, 20, 8, 4, 4, 1);
    static final Component GID = ALL.get(0);
    static final Component PORT_GID = ALL.get(1);
    static final Component JOIN_STATE = ALL.get(16);
    private static final Component QUEUE_KEY = ALL.get(2);
    private static final Component LID = ALL.get(3);
    private static final Scale.Selected MTU = Scale.MTU.at(ALL.get(4), ALL.get(5));
    private static final Component TRAFFIC_CLASS = ALL.get(6);
    private static final Component PARTITION = ALL.get(7);
    private static final Scale.Selected RATE = Scale.RATE.at(ALL.get(8), ALL.get(9));
    private static final Scale.Selected LIFETIME = Scale.LIFETIME.at(ALL.get(10), ALL.get(11));
    private static final Component SERVICE_LEVEL = ALL.get(12);
    private static final Component FLOW_LABEL = ALL.get(13);
    private static final Component HOP_LIMIT = ALL.get(14);
    private static final Component SCOPE = ALL.get(15);
    private static final List<Component> CHOSEN =
            List.of(QUEUE_KEY, TRAFFIC_CLASS, SERVICE_LEVEL, FLOW_LABEL, HOP_LIMIT);

    private static final int BYTES = 52;
    private static final int IPOIB_QUEUE_KEY = 0x0B1B;
    /** What every adapter supports, and what sites are used to from OpenSM. */
    private static final Capacity MODEST = new Capacity(2_048, 10_000);

    private static final int LINK_SCOPE = 2;
    /** The start of a GID that the administrator gives out, but for its scope. */
    private static final long ASSIGNED_PREFIX = 0xFF10_A01B_FE80_0000L;

    /** The bits of each member's join state, by the GUID of its port. */
    final Map<Guid, Integer> members = new LinkedHashMap<>();

    private final byte[] terms = new byte[BYTES];

    private Group(Gid gid, int lid, int mtu, int rate, int lifetime) {
        GID.set(terms, gid);
        LID.set(terms, lid);
        PARTITION.set(terms, Query.PARTITION_KEY);
        SCOPE.set(terms, gid.scope());
        MTU.set(terms, mtu);
        RATE.set(terms, rate);
        LIFETIME.set(terms, lifetime);
    }

    static Group broadcast(int lid) {
        var group = new Group(BROADCAST, lid, MODEST.mtuCode(), MODEST.rateCode(), PortInfo.PACKET_LIFETIME);
        QUEUE_KEY.set(group.terms, IPOIB_QUEUE_KEY);
        return group;
    }

    /** A new group on the terms of its first member. One that names no GID gets the serial number in one. */
    static Group foundedBy(Query query, Capacity founder, int lid, long serial) {
        Status.INSUFFICIENT_COMPONENTS.unless(
                query.givesAll(QUEUE_KEY, PARTITION, SERVICE_LEVEL, FLOW_LABEL, TRAFFIC_CLASS));
        Gid gid = namedIn(query);
        long scope = query.gives(SCOPE) ? query.get(SCOPE) : LINK_SCOPE;
        if (gid.equals(Gid.NONE)) gid = new Gid(ASSIGNED_PREFIX | scope << 48, serial);
        Status.INVALID.unless(gid.isMulticast() && query.allowsDefaultPartition(PARTITION));
        var group = new Group(
                gid,
                lid,
                choose(MTU, query, MODEST.mtuBytes(), founder.mtuBytes()),
                choose(RATE, query, MODEST.megabits(), founder.megabits()),
                LIFETIME.choose(query, LIFETIME.allows(query, PortInfo.PACKET_LIFETIME) ? PortInfo.PACKET_LIFETIME : 0)
                        .orElseThrow(Status.INVALID::rejection));
        query.echo(group.terms, CHOSEN);
        return group;
    }

    /** Left to us, a group is one that any port can join. */
    private static int choose(Scale.Selected term, Query query, int modest, int possible) {
        int best = term.scale()
                .within(
                        query.gives(term.value()) || query.gives(term.selector())
                                ? possible
                                : Math.min(modest, possible));
        return term.choose(query, best).orElseThrow(Status.INVALID::rejection);
    }

    /** {@link Gid#NONE} if a request names no group. */
    static Gid namedIn(Query query) {
        return query.gives(GID) ? GID.getGid(query.template) : Gid.NONE;
    }

    Gid gid() {
        return GID.getGid(terms);
    }

    int lid() {
        return LID.get(terms);
    }

    Capacity capacity() {
        return new Capacity(
                Scale.MTU.amount(MTU.value().get(terms)),
                Scale.RATE.amount(RATE.value().get(terms)));
    }

    /** Whether it has the terms that a request gives. */
    boolean suits(Query query) {
        return query.matches(terms, CHOSEN)
                && query.allowsDefaultPartition(PARTITION)
                && List.of(MTU, RATE, LIFETIME).stream()
                        .allMatch(term -> term.allows(query, term.value().get(terms)));
    }

    boolean isSoughtBy(Query query) {
        return query.matches(terms, List.of(GID, LID, SCOPE)) && suits(query);
    }

    byte[] record(Gid member, int joinState) {
        byte[] record = terms.clone();
        PORT_GID.set(record, member);
        JOIN_STATE.set(record, joinState);
        return record;
    }
}
