package sluice.fabric.sa;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import sluice.fabric.graph.Port;
import sluice.fabric.sa.Rejection.Status;
import sluice.fabric.smp.PortInfo;

/** Path records. Two end ports have one path, with the MTU and the rate that the routes in both directions can carry. */
final class Paths {
    private static final int BYTES = 64;
    private static final List<Component> ALL =
            Component.inOrder(8, 56, 128, 128, 16, 16, 1, 3, 20, 8, 8, 1, 7, 16, 12, 4, 2, 6, 2, 6, 2, 6, 8);
    private static final Component DESTINATION_GID = ALL.get(2);
    private static final Component SOURCE_GID = ALL.get(3);
    private static final Component DESTINATION_LID = ALL.get(4);
    private static final Component SOURCE_LID = ALL.get(5);
    private static final Component RAW_TRAFFIC = ALL.get(6);
    private static final Component FLOW_LABEL = ALL.get(8);
    private static final Component HOP_LIMIT = ALL.get(9);
    private static final Component TRAFFIC_CLASS = ALL.get(10);
    private static final Component REVERSIBLE = ALL.get(11);
    private static final Component PARTITION = ALL.get(13);
    private static final Component QOS_CLASS = ALL.get(14);
    private static final Component SERVICE_LEVEL = ALL.get(15);
    private static final Scale.Selected MTU = Scale.MTU.at(ALL.get(16), ALL.get(17));
    private static final Scale.Selected RATE = Scale.RATE.at(ALL.get(18), ALL.get(19));
    private static final Scale.Selected LIFETIME = Scale.LIFETIME.at(ALL.get(20), ALL.get(21));
    /** The asker may choose these freely. The first two are the halves of a service's id. */
    private static final List<Component> ECHOED = List.of(
            ALL.get(0),
            ALL.get(1),
            DESTINATION_GID,
            SOURCE_GID,
            FLOW_LABEL,
            HOP_LIMIT,
            TRAFFIC_CLASS,
            PARTITION,
            QOS_CLASS,
            SERVICE_LEVEL);

    private static final List<Component> MATCHED = List.of(DESTINATION_LID, SOURCE_LID, RAW_TRAFFIC);

    private final Subnet subnet;
    private final Query query;

    Paths(Subnet subnet, Query query) {
        this.subnet = subnet;
        this.query = query;
    }

    Stream<byte[]> records(Groups groups) {
        List<Port> sources = ends(SOURCE_GID, SOURCE_LID);
        if (!query.allowsDefaultPartition(PARTITION)) return Stream.empty();
        Gid target = DESTINATION_GID.getGid(query.template);
        if (query.gives(DESTINATION_GID) && target.isMulticast()) {
            Group group = groups.find(target).orElseThrow(Status.INVALID_GID::rejection);
            return sources.stream()
                    .flatMap(from ->
                            record(from, target, group.lid(), group.capacity(), PortInfo.PACKET_LIFETIME).stream());
        }
        List<Port> destinations = ends(DESTINATION_GID, DESTINATION_LID);
        Status.NO_RESOURCES.unless((long) sources.size() * destinations.size() <= Administrator.MAX_RECORDS);
        return sources.stream().flatMap(from -> destinations.stream().flatMap(to -> between(from, to).stream()));
    }

    /** The port that the request names, or all if it names none. */
    private List<Port> ends(Component gid, Component lid) {
        if (query.gives(gid)) {
            Gid named = gid.getGid(query.template);
            Status.INVALID_GID.unless(subnet.isLocal(named));
            return subnet.withGid(named).stream().toList();
        }
        return query.gives(lid) ? subnet.withLid(query.get(lid)).stream().toList() : subnet.endPorts;
    }

    private Optional<byte[]> between(Port from, Port to) {
        int lifetime = from.equals(to) ? 0 : PortInfo.PACKET_LIFETIME;
        return subnet.capacityBetween(from, to)
                .flatMap(capacity -> record(from, subnet.gidOf(to.guid()), to.lid(), capacity, lifetime));
    }

    private Optional<byte[]> record(Port from, Gid toGid, int toLid, Capacity capacity, int leastLifetime) {
        OptionalInt mtu = MTU.choose(query, capacity.mtuCode());
        OptionalInt rate = RATE.choose(query, capacity.rateCode());
        OptionalInt lifetime = LIFETIME.choose(query, leastLifetime);
        if (mtu.isEmpty() || rate.isEmpty() || lifetime.isEmpty()) return Optional.empty();
        var record = new byte[BYTES];
        DESTINATION_GID.set(record, toGid);
        SOURCE_GID.set(record, subnet.gidOf(from.guid()));
        DESTINATION_LID.set(record, toLid);
        SOURCE_LID.set(record, from.lid());
        REVERSIBLE.set(record, 1);
        PARTITION.set(record, Query.PARTITION_KEY);
        MTU.set(record, mtu.getAsInt());
        RATE.set(record, rate.getAsInt());
        LIFETIME.set(record, lifetime.getAsInt());
        query.echo(record, ECHOED);
        return Optional.of(record).filter(_ -> query.matches(record, MATCHED));
    }
}
