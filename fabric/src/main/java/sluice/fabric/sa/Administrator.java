package sluice.fabric.sa;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.routing.MulticastTables;
import sluice.fabric.sa.Rejection.Status;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.sweep.Survey;

/**
 * Answers requests of the administration class from what the manager last published, and says "busy" until then. Every request gets
 * an answer, if only a status. It serves one term as master, and is safe for any thread.
 */
public final class Administrator {
    /** A longer table is refused for lack of resources. */
    static final int MAX_RECORDS = 250_000;

    private static final int CLASS_PORT_INFO = 0x01;
    private static final int NODE_RECORD = 0x11;
    private static final int PORT_INFO_RECORD = 0x12;
    private static final int SWITCH_INFO_RECORD = 0x14;
    private static final int UNICAST_TABLE_RECORD = 0x15;
    private static final int MULTICAST_TABLE_RECORD = 0x17;
    private static final int SM_INFO_RECORD = 0x18;
    private static final int LINK_RECORD = 0x20;
    private static final int GUID_RECORD = 0x30;
    private static final int SERVICE_RECORD = 0x31;
    private static final int PATH_RECORD = 0x35;
    private static final int MEMBER_RECORD = 0x38;
    private static final int SUBSCRIPTION_RECORD = 0xF3;

    private final Supplier<SmInfo> manager;
    private final Runnable onGroupsChanged;
    private final Groups groups = new Groups();
    private volatile @Nullable Subnet subnet;

    /** The callback says that {@link #multicast} may have changed by a join or a leave. It must be brief. */
    public Administrator(Supplier<SmInfo> manager, Runnable onGroupsChanged) {
        this.manager = manager;
        this.onGroupsChanged = onGroupsChanged;
    }

    /** The survey must have the LIDs that the ports were given, and the cables for which the tables were made. */
    public void publish(Survey survey, ForwardingTables tables) {
        var published = new Subnet(survey, tables);
        subnet = published;
        groups.keepMembersOf(published);
    }

    /** What the switches should hold now. */
    public MulticastTables multicast() {
        Subnet now = subnet;
        return now == null
                ? MulticastTables.NONE
                : MulticastTables.of(now.fabric, now.tables, groups.membersByLid(now));
    }

    /** The answer to a GetTable may be longer or shorter than a packet, and must be sent with its exact length. */
    public Mad answer(Packet request) {
        var query = new Query(request.mad());
        try {
            return serve(request, query);
        } catch (Rejection rejection) {
            return query.reject(rejection.status);
        }
    }

    private Mad serve(Packet request, Query query) {
        Mad mad = request.mad();
        Status.BAD_VERSION.unless(mad.classVersion() == Mad.versionOf(Mad.CLASS_ADMINISTRATION));
        if (mad.method() == Mad.GET && mad.attribute() == CLASS_PORT_INFO) return query.answer(classPortInfo());
        Subnet now = subnet;
        if (now == null) throw Status.BUSY.rejection();
        return switch (mad.method()) {
            case Mad.GET -> query.answer(onlyOne(records(mad.attribute(), now, query)));
            case Query.GET_TABLE -> query.answerTable(all(records(mad.attribute(), now, query)));
            case Mad.SET, Query.DELETE -> query.answer(changeMembership(request, now, query));
            default -> throw Status.UNSUPPORTED.rejection();
        };
    }

    private Stream<byte[]> records(int attribute, Subnet now, Query query) {
        var inventory = new Inventory(now, query);
        return switch (attribute) {
            case NODE_RECORD -> inventory.nodes();
            case PORT_INFO_RECORD -> inventory.ports();
            case SWITCH_INFO_RECORD -> inventory.switches();
            case UNICAST_TABLE_RECORD -> inventory.tableBlocks();
            case MULTICAST_TABLE_RECORD -> inventory.multicastBlocks(multicast());
            case GUID_RECORD -> inventory.guids();
            case SM_INFO_RECORD -> inventory.manager(manager.get());
            case LINK_RECORD -> inventory.links();
            case PATH_RECORD -> new Paths(now, query).records(groups);
            case MEMBER_RECORD -> groups.records(now, query).stream();
            case SERVICE_RECORD, SUBSCRIPTION_RECORD -> Stream.empty(); // Nobody can make one.
            default -> throw Status.UNSUPPORTED.rejection();
        };
    }

    private byte[] changeMembership(Packet request, Subnet now, Query query) {
        Status.UNSUPPORTED.unless(request.mad().attribute() == MEMBER_RECORD);
        int asker = request.address().lid();
        byte[] record =
                request.mad().method() == Mad.SET ? groups.join(now, query, asker) : groups.leave(now, query, asker);
        onGroupsChanged.run();
        return record;
    }

    private static byte[] onlyOne(Stream<byte[]> records) {
        List<byte[]> found = records.limit(2).toList();
        Status.NO_RECORDS.unless(!found.isEmpty());
        Status.TOO_MANY_RECORDS.unless(found.size() == 1);
        return found.getFirst();
    }

    private static List<byte[]> all(Stream<byte[]> records) {
        List<byte[]> found = records.limit(MAX_RECORDS + 1L).toList();
        Status.NO_RESOURCES.unless(found.size() <= MAX_RECORDS);
        return found;
    }

    private static byte[] classPortInfo() {
        int multicast = 1 << 9;
        int capabilityMatching = 1 << 13;
        int multicastTop = 1 << 3;
        int extendedSpeeds = 1 << 7;
        int sendOnlyFullMembers = 1 << 12;
        return ByteBuffer.allocate(72)
                .put((byte) 1)
                .put((byte) Mad.versionOf(Mad.CLASS_ADMINISTRATION))
                .putShort((short) (multicast | capabilityMatching))
                .putInt((multicastTop | extendedSpeeds | sendOnlyFullMembers) << 5 | PortInfo.PACKET_LIFETIME)
                .array();
    }
}
