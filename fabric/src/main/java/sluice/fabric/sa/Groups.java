package sluice.fabric.sa;

import static sluice.fabric.routing.MulticastTables.FIRST_LID;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.routing.MulticastTables.Member;
import sluice.fabric.sa.Rejection.Status;
import sluice.fabric.smp.SwitchInfo;

/**
 * The multicast groups. The broadcast group is always there; any other begins with its first full member and ends with its last.
 * They live in memory only: a new manager asks the hosts to join again. Safe for any thread.
 */
final class Groups {
    /** As many as there are multicast LIDs. Switches usually have room for fewer. */
    static final int MAX_GROUPS = 0xFFFF - FIRST_LID;

    // The bits of a join state: a full member, a receiver, a sender, and a full member that only sends.
    private static final int FULL = 0b1001;
    private static final int RECEIVING = 0b0011;

    private final Map<Gid, Group> groups = new LinkedHashMap<>();
    private final BitSet lidsTaken = new BitSet();
    private long founded;

    Groups() {
        add(Group.broadcast(FIRST_LID));
    }

    synchronized Optional<Group> find(Gid gid) {
        return Optional.ofNullable(groups.get(gid));
    }

    /** Adds to what the port already is in the group, so a repeated request does no harm. */
    synchronized byte[] join(Subnet subnet, Query query, int askerLid) {
        Port port = memberIn(subnet, query, askerLid);
        int state = query.get(Group.JOIN_STATE);
        Capacity possible = subnet.capacityAt(port);
        Group group = groups.get(Group.namedIn(query));
        if (group == null) {
            Status.INVALID.unless((state & FULL) != 0);
            int free = lidsTaken.nextClearBit(0);
            group = Group.foundedBy(query, possible, FIRST_LID + free, ++founded);
            Status.NO_RESOURCES.unless(free < room(subnet) && !groups.containsKey(group.gid()));
            add(group);
        } else {
            Capacity needed = group.capacity();
            Status.INVALID.unless(group.suits(query)
                    && needed.mtuBytes() <= possible.mtuBytes()
                    && needed.megabits() <= possible.megabits());
        }
        return group.record(
                Group.PORT_GID.getGid(query.template), group.members.merge(port.guid(), state, (a, b) -> a | b));
    }

    /** Answers with what was given up. */
    synchronized byte[] leave(Subnet subnet, Query query, int askerLid) {
        Status.INSUFFICIENT_COMPONENTS.unless(query.gives(Group.GID));
        Port port = memberIn(subnet, query, askerLid);
        Group group = find(Group.namedIn(query)).orElseThrow(Status.INVALID::rejection);
        int before = group.members.getOrDefault(port.guid(), 0);
        int givenUp = before & query.get(Group.JOIN_STATE);
        Status.INVALID.unless(givenUp != 0);
        if (givenUp == before) group.members.remove(port.guid());
        else group.members.put(port.guid(), before & ~givenUp);
        endIfDeserted(group);
        return group.record(Group.PORT_GID.getGid(query.template), givenUp);
    }

    /** One record for each group. Members are listed for the manager's key, and to a request that names a port. */
    synchronized List<byte[]> records(Subnet subnet, Query query) {
        var records = new ArrayList<byte[]>();
        for (Group group : groups.values()) {
            if (!group.isSoughtBy(query)) continue;
            if (query.gives(Group.PORT_GID)) {
                subnet.withGid(Group.PORT_GID.getGid(query.template))
                        .map(port -> group.members.get(port.guid()))
                        .ifPresent(state -> records.add(group.record(Group.PORT_GID.getGid(query.template), state)));
            } else if (query.givesManagerKey() && !group.members.isEmpty()) {
                group.members.forEach((port, state) -> records.add(group.record(subnet.gidOf(port), state)));
            } else {
                records.add(group.record(Gid.NONE, 0));
            }
            Status.NO_RESOURCES.unless(records.size() <= Administrator.MAX_RECORDS);
        }
        records.removeIf(record -> !query.matches(record, List.of(Group.JOIN_STATE)));
        return records;
    }

    /** A port that has left the subnet has left its groups. */
    synchronized void keepMembersOf(Subnet subnet) {
        for (Group group : List.copyOf(groups.values())) {
            group.members.keySet().removeIf(port -> subnet.withGuid(port).isEmpty());
            endIfDeserted(group);
        }
    }

    synchronized Map<Integer, List<Member>> membersByLid(Subnet subnet) {
        var all = new HashMap<Integer, List<Member>>();
        for (Group group : groups.values()) {
            var members = new ArrayList<Member>();
            group.members.forEach((guid, state) ->
                    subnet.withGuid(guid).ifPresent(port -> members.add(new Member(port, (state & RECEIVING) != 0))));
            all.put(group.lid(), members);
        }
        return all;
    }

    /** A port speaks only for itself. */
    private static Port memberIn(Subnet subnet, Query query, int askerLid) {
        Status.INSUFFICIENT_COMPONENTS.unless(query.givesAll(Group.PORT_GID, Group.JOIN_STATE));
        Port port = subnet.withGid(Group.PORT_GID.getGid(query.template)).orElseThrow(Status.INVALID_GID::rejection);
        Status.DENIED.unless(port.lid() == askerLid);
        Status.INVALID.unless(query.get(Group.JOIN_STATE) != 0);
        return port;
    }

    private static int room(Subnet subnet) {
        int room = MAX_GROUPS;
        for (Device device : subnet.fabric.switches()) {
            int capacity = subnet.survey.switchInfo(device.index()).get(SwitchInfo.MULTICAST_CAPACITY);
            if (capacity > 0) room = Math.min(room, capacity);
        }
        return room;
    }

    private void add(Group group) {
        groups.put(group.gid(), group);
        lidsTaken.set(group.lid() - FIRST_LID);
    }

    private void endIfDeserted(Group group) {
        if (group.gid().equals(Group.BROADCAST)
                || group.members.values().stream().anyMatch(state -> (state & FULL) != 0)) return;
        groups.remove(group.gid());
        lidsTaken.clear(group.lid() - FIRST_LID);
    }
}
