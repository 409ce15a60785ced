package sluice.fabric.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Pacing;
import sluice.fabric.mad.Packet;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;

/**
 * A fabric in memory, as it is after power-on, that answers management packets and passes the rest between the transports attached to
 * it. A device answers with its system GUID, so that a test can give two the same one.
 */
public final class MemoryFabric {
    /** Nothing is lost in silence here unless a test asks for it, so a slow machine must not look like loss. */
    public static final Pacing PATIENT = new Pacing(16, Duration.ofSeconds(60), 8, Pacing.DEFAULT.maxAttempts());

    /** What becomes of an answer. */
    public interface Mischief {
        void handle(Packet answer, MemoryTransport to);
    }

    private final Fabric cabling;
    private final List<MemoryNode> nodes;
    private final Map<Port.End, MemoryTransport> attached = new HashMap<>();
    private final Map<Long, MemoryTransport> askers = new HashMap<>();
    private final Set<Integer> mute = new HashSet<>();
    private final List<Mad> sets = new ArrayList<>();
    private Mischief mischief = (answer, to) -> to.deliver(answer);
    private boolean trapping = true;

    public MemoryFabric(Fabric cabling) {
        this.cabling = cabling;
        nodes = cabling.devices().stream().map(MemoryNode::new).toList();
        for (Device device : cabling.devices()) {
            for (Port port : device.cabledPorts()) node(device.index()).setLink(port.number(), true);
        }
    }

    public Fabric cabling() {
        return cabling;
    }

    public MemoryNode node(int device) {
        return nodes.get(device);
    }

    public PortInfo info(Port.End port) {
        return node(port.device()).port(port.port());
    }

    public synchronized MemoryTransport attach(Port.End port) {
        var transport =
                new MemoryTransport((from, packet) -> carry(port, from, packet), present -> advertise(port, present));
        attached.put(port, transport);
        return transport;
    }

    public synchronized void setMischief(Mischief mischief) {
        this.mischief = mischief;
    }

    public synchronized void loseTraps() {
        trapping = false;
    }

    /** Its links stay up, and it answers nothing. */
    public synchronized void setMute(int device, boolean isMute) {
        if (isMute) mute.add(device);
        else mute.remove(device);
    }

    public synchronized void setLink(Port.End port, boolean up) {
        List<Port.End> ends = List.of(port, cabling.port(port).peer());
        for (Port.End end : ends) node(end.device()).setLink(end.port(), up);
        for (Port.End end : ends) if (cabling.device(end.device()).isSwitch()) trap(new Port.End(end.device(), 0), 128);
    }

    /** A device forgets everything when it loses power. */
    public synchronized void setPower(int device, boolean on) {
        node(device).restart();
        for (Port port : cabling.device(device).cabledPorts()) setLink(port.end(), on);
    }

    /** The Set requests that nodes have received since the last call. */
    public synchronized List<Mad> takeSets() {
        List<Mad> taken = List.copyOf(sets);
        sets.clear();
        return taken;
    }

    /** The end port at which a packet for a LID arrives, over active links. */
    public synchronized Optional<Port.End> follow(Port.End from, int lid) {
        Port.End at = from;
        for (int hops = 0; hops <= Route.MAX_HOPS; hops++) {
            Device device = cabling.device(at.device());
            int exit = device.isSwitch() ? node(at.device()).exitFor(lid) : hops == 0 ? at.port() : 0;
            if (exit == 0) {
                return Optional.of(device.isSwitch() ? device.port(0).end() : at)
                        .filter(end -> info(end).lid() == lid);
            }
            if (exit > device.portCount() || info(device.port(exit).end()).state() != PortState.ACTIVE) break;
            at = device.port(exit).peer();
            if (info(at).state() != PortState.ACTIVE) break;
        }
        return Optional.empty();
    }

    /** Whether every link is active, and every end port that has a link reaches every other. */
    public synchronized boolean isUp() {
        var ends = new ArrayList<Port.End>();
        for (Device device : cabling.devices()) {
            List<Port.End> linked = device.cabledPorts().stream()
                    .map(Port::end)
                    .filter(end -> info(end).state().hasLink())
                    .toList();
            if (linked.stream().anyMatch(end -> info(end).state() != PortState.ACTIVE)) return false;
            ends.addAll(
                    device.isSwitch() && !linked.isEmpty()
                            ? List.of(device.port(0).end())
                            : linked);
        }
        return ends.stream()
                .allMatch(from -> ends.stream()
                        .allMatch(to ->
                                from.equals(to) || follow(from, info(to).lid()).equals(Optional.of(to))));
    }

    private synchronized void advertise(Port.End port, boolean present) {
        int others = info(port).get(PortInfo.CAPABILITIES) & ~PortInfo.IS_MANAGER;
        info(port).set(PortInfo.CAPABILITIES, others | (present ? PortInfo.IS_MANAGER : 0));
        trap(port, 144);
    }

    private void trap(Port.End from, int number) {
        Mad trap = Mad.request(Mad.CLASS_SUBNET, Mad.TRAP, 0x02, 0);
        new Field(0, 48).set(trap.bytes(), 64, (1L << 47) | number);
        follow(from, info(from).get(PortInfo.MANAGER_LID))
                .map(attached::get)
                .filter(manager -> trapping && manager.isManager())
                .ifPresent(manager -> manager.deliver(
                        new Packet(Address.subnetAgent(info(from).lid()), trap)));
    }

    private synchronized void carry(Port.End from, MemoryTransport sender, Packet packet) {
        Mad mad = packet.mad();
        if (mad.isResponse()) {
            askers.remove(mad.transactionId()).deliver(packet);
            return;
        }
        if (mad.method() == Mad.TRAP_REPRESS) return;
        Port.End to = (mad.managementClass() == Mad.CLASS_DIRECTED
                        ? walk(from, mad)
                        : follow(from, packet.address().lid()))
                .orElse(null);
        if (to == null || mute.contains(to.device())) {
            sender.giveBack(mad);
        } else if (mad.attribute() == Smp.SM_INFO || mad.managementClass() == Mad.CLASS_ADMINISTRATION) {
            forward(from, sender, packet, attached.get(to));
        } else {
            if (mad.method() == Mad.SET) sets.add(mad);
            Device device = cabling.device(to.device());
            IntUnaryOperator farState = port -> info(device.port(port).peer()).get(PortInfo.STATE);
            mischief.handle(packet.reply(node(to.device()).answer(mad, to.port(), farState)), sender);
        }
    }

    /** As the kernel does, it puts the asker's name in the upper half of the transaction id. */
    private void forward(Port.End from, MemoryTransport sender, Packet packet, MemoryTransport manager) {
        if (manager == null || !manager.isManager()) {
            sender.giveBack(packet.mad());
            return;
        }
        new Field(64, 32).set(packet.mad().bytes(), 0, from.device());
        askers.put(packet.mad().transactionId(), sender);
        manager.deliver(
                new Packet(new Address(info(from).lid(), packet.address().queuePair(), 0, 0), packet.mad()));
    }

    private Optional<Port.End> walk(Port.End from, Mad mad) {
        Port.End at = from;
        for (int hop = 1; hop <= mad.bytes()[7]; hop++) {
            var exit = new Port.End(at.device(), Byte.toUnsignedInt(mad.bytes()[128 + hop]));
            boolean passes = hop == 1 || cabling.device(at.device()).isSwitch();
            if (!passes || !info(exit).state().hasLink()) return Optional.empty();
            at = cabling.port(exit).peer();
        }
        return Optional.of(at);
    }
}
