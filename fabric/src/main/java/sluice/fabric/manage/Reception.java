package sluice.fabric.manage;

import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.Complaints;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Packet;
import sluice.fabric.sa.Administrator;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.smp.Smp;

/** Answers what others send to the manager: traps, questions about its role, and requests to the subnet administrator. */
final class Reception implements Consumer<Packet> {
    /** The modifier with which a master offers its subnet to a manager of higher rank. */
    static final int HANDOVER = 1;

    private static final System.Logger LOG = System.getLogger(Reception.class.getName());
    private static final Field IS_GENERIC = new Field(0, 1);
    private static final Field TRAP_NUMBER = new Field(32, 16);

    /** A link went up or down; a port's capabilities or description changed; a system's GUID changed. */
    private static final Set<Integer> TRAPS_OF_CHANGE = Set.of(128, 144, 145);

    private final Complaints complaints = new Complaints(Reception.class);
    private final MadChannel channel;
    private final Role role;
    private final Alarm alarm;
    private final Consumer<Guid> onHandover;
    private volatile @Nullable Administrator administrator;

    Reception(MadChannel channel, Role role, Alarm alarm, Consumer<Guid> onHandover) {
        this.channel = channel;
        this.role = role;
        this.alarm = alarm;
        this.onHandover = onHandover;
    }

    /** Each term has its own, since the groups of an earlier one are stale. */
    Administrator newAdministrator() {
        var fresh = new Administrator(role::info, () -> alarm.ring(Alarm.Reason.GROUPS_CHANGED));
        administrator = fresh;
        return fresh;
    }

    @Override
    public void accept(Packet packet) {
        Mad mad = packet.mad();
        Optional<Mad> answer = switch (mad.managementClass()) {
            case Mad.CLASS_SUBNET, Mad.CLASS_DIRECTED -> answerAsManager(packet);
            case Mad.CLASS_ADMINISTRATION ->
                Optional.ofNullable(administrator).filter(_ -> role.isMaster()).map(serving -> serving.answer(packet));
            default -> ignore(packet);
        };
        answer.map(packet::reply).ifPresent(channel::reply);
    }

    private Optional<Mad> answerAsManager(Packet packet) {
        Mad mad = packet.mad();
        if (mad.classVersion() != Mad.versionOf(mad.managementClass())) return ignore(packet);
        return switch (mad.method()) {
            case Mad.TRAP -> Optional.of(repress(packet));
            case Mad.GET, Mad.SET ->
                Optional.of(
                        mad.attribute() == Smp.SM_INFO
                                ? describeRole(mad)
                                : mad.response(Mad.GET_RESPONSE, Mad.STATUS_UNSUPPORTED));
            default -> ignore(packet);
        };
    }

    /** A trap is repeated until it is repressed. */
    private Mad repress(Packet trap) {
        byte[] notice = Smp.data(trap.mad());
        int number = IS_GENERIC.get(notice, 0) != 0 ? (int) TRAP_NUMBER.get(notice, 0) : -1;
        LOG.log(
                Level.DEBUG,
                () -> "Trap " + number + " from LID " + trap.address().lid() + ".");
        if (TRAPS_OF_CHANGE.contains(number)) alarm.ring(Alarm.Reason.FABRIC_CHANGED);
        return trap.mad().response(Mad.TRAP_REPRESS, 0);
    }

    /** No packet changes our role. Only a master accepts a handover, since it has nothing to gain by it. */
    private Mad describeRole(Mad request) {
        boolean accepted = request.method() == Mad.GET || (request.modifier() == HANDOVER && role.isMaster());
        if (accepted && request.method() == Mad.SET) {
            onHandover.accept(new SmInfo(Smp.data(request)).guid());
            alarm.ring(Alarm.Reason.FABRIC_CHANGED);
        }
        return Smp.answer(
                request, accepted ? 0 : Mad.STATUS_BAD_VALUE, role.info().bytes());
    }

    private Optional<Mad> ignore(Packet packet) {
        complaints.warn("Ignored a packet from LID " + packet.address().lid() + " (" + packet.mad() + ").");
        return Optional.empty();
    }
}
