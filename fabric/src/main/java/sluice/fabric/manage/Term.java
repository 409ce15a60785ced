package sluice.fabric.manage;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.sa.Administrator;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.sweep.Survey;

/**
 * One unbroken time as master, with what it knows that the fabric holds. Each pass compares a survey with what should be, and writes the
 * difference, so a pass that fails half-way is simply followed by another. For the manager's thread.
 */
final class Term {
    /** What a pass left. The subnet is up if it has no problems. */
    record Outcome(Survey survey, List<String> problems, int writes) {}

    /** Bounds what reading tables back adds to a pass, during which traps wait. */
    private static final int SWITCHES_DOUBTED_AT_ONCE = 32;

    private final MadChannel channel;
    private final long subnetPrefix;
    private final Router router;
    private final Lids lids;
    private final Optional<Administrator> administrator;
    private final SwitchSetup switches = new SwitchSetup();
    private final Set<Guid> keyed = new HashSet<>();
    private final Set<Guid> registered = new HashSet<>();
    private boolean first = true;
    private boolean routed;
    private boolean abandonedLast;
    private int lastDoubted;

    /** Without an administrator it leaves multicast as it is, since nobody would be there to answer a join. */
    Term(MadChannel channel, Settings settings, Lids lids, Optional<Administrator> administrator) {
        this.channel = channel;
        subnetPrefix = settings.subnetPrefix();
        router = new Router(settings.engine());
        this.lids = lids;
        this.administrator = administrator;
    }

    Outcome setUp(Survey survey) throws InterruptedException {
        var pass = new Pass(channel, survey, !abandonedLast);
        List<Port> endPorts = survey.endPorts();
        Map<Port.End, Integer> assigned = assignLids(pass, endPorts);
        router.start(survey.fabric(), assigned);

        var ports = new PortSetup(pass, assigned, subnetPrefix);
        switches.review(survey, assigned.getOrDefault(survey.local(), 0));
        setPartitions(pass, endPorts);
        pass.questions.finish();
        ports.addressAndArm();
        pass.questions.finish();
        routed = router.await(pass);
        if (routed) {
            switches.writeUnicast(pass, router.tables());
            // Hosts call on the administrator as soon as their ports are active.
            administrator.ifPresent(serving -> serving.publish(pass.current(), router.tables()));
            completeSwitches(pass);
            ports.activate();
            pass.questions.finish();
            administrator.ifPresent(serving -> {
                serving.publish(pass.current(), router.tables());
                askToReregister(pass, ports, endPorts);
            });
        }
        first = false;
        abandonedLast = pass.isAbandoned();
        return new Outcome(pass.current(), pass.problems(), pass.writes());
    }

    /**
     * Has the next pass read back the tables of some switches, each in its turn, and the partition keys of what is cabled to them.
     * Nothing else tells of a table that another has changed.
     */
    void doubtSomeTables(Fabric fabric) {
        List<Device> all = fabric.switches();
        for (int left = Math.min(SWITCHES_DOUBTED_AT_ONCE, all.size()); left > 0; left--) {
            lastDoubted = (lastDoubted + 1) % all.size();
            Device device = all.get(lastDoubted);
            switches.doubt(device);
            keyed.remove(device.port(0).guid());
            for (Port port : device.cabledPorts())
                keyed.remove(fabric.peerOf(port).orElseThrow().guid());
        }
    }

    /** After joins and leaves, which need no sweep. */
    Outcome updateMulticast(Survey left) {
        var pass = new Pass(channel, left, true);
        if (routed) completeSwitches(pass);
        return new Outcome(pass.current(), pass.problems(), pass.writes());
    }

    private void completeSwitches(Pass pass) {
        administrator.ifPresent(serving -> switches.writeMulticast(pass, serving.multicast()));
        pass.questions.finish();
        switches.writeTops(pass, router.tables().topLid());
        pass.questions.finish();
    }

    private Map<Port.End, Integer> assignLids(Pass pass, List<Port> endPorts) {
        Survey survey = pass.survey;
        int highest = Lids.MAX;
        for (Device device : survey.fabric().switches()) {
            int capacity = survey.switchInfo(device.index()).get(SwitchInfo.UNICAST_CAPACITY);
            if (capacity > 0) highest = Math.min(highest, capacity - 1);
        }
        Map<Port.End, Integer> assigned = lids.assign(endPorts, highest, first);
        if (assigned.size() < endPorts.size()) {
            pass.fault("The subnet needs " + endPorts.size() + " LIDs, and its smallest switch has room for " + highest
                    + ".");
        }
        if (survey.local().port() > 0 && !pass.info(survey.local()).state().hasLink()) {
            pass.fault("This machine's own port has no link. Check its cable, or choose another port.");
        }
        return assigned;
    }

    private void setPartitions(Pass pass, List<Port> endPorts) {
        keyed.retainAll(endPorts.stream()
                .filter(port -> port.lid() != 0 && port.status().state() != PortState.INIT)
                .map(Port::guid)
                .collect(Collectors.toSet()));
        for (Port port : endPorts) {
            if (!keyed.contains(port.guid())) DefaultPartition.ensure(pass, port.end(), () -> keyed.add(port.guid()));
        }
    }

    /** A port that comes up registers by itself. One that was active before this term, or while it was cut off, must be asked. */
    private void askToReregister(Pass pass, PortSetup ports, List<Port> endPorts) {
        registered.retainAll(endPorts.stream().map(Port::guid).collect(Collectors.toSet()));
        for (Port port : endPorts) {
            if (registered.contains(port.guid())) continue;
            if (port.status().state() == PortState.ACTIVE
                    && pass.info(port.end()).has(PortInfo.CAN_REREGISTER)) {
                ports.askToReregister(port, () -> registered.add(port.guid()));
            } else {
                registered.add(port.guid());
            }
        }
        pass.questions.finish();
    }
}
