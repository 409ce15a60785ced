package sluice.fabric.manage;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import sluice.fabric.graph.Device;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.smp.Attribute;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Questions;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.sweep.Survey;
import sluice.fabric.sweep.Sweep;

/** Reads the fabric for the manager: our own port, the switches' flags, or all of it. */
final class Surveyor {
    private static final System.Logger LOG = System.getLogger(Surveyor.class.getName());
    private static final int MAX_SWEEPS = 3;

    private final MadChannel channel;
    private List<String> knownGaps = List.of();

    Surveyor(MadChannel channel) {
        this.channel = channel;
    }

    NodeInfo ownNode() {
        return own(Smp.NODE_INFO, NodeInfo::new);
    }

    PortInfo ownPort() {
        return own(Smp.PORT_INFO, PortInfo::new);
    }

    /** A new gap may be a passing loss, and to route around it would cut off sound nodes. So it is believed only when it lasts. */
    Survey sweep() {
        Survey survey = Sweep.run(channel);
        for (int sweeps = 1; sweeps < MAX_SWEEPS && !knownGaps.containsAll(survey.gaps()); sweeps++) {
            knownGaps = survey.gaps();
            LOG.log(Level.INFO, "Sweeping again. " + knownGaps.getFirst());
            survey = Sweep.run(channel);
        }
        knownGaps = survey.gaps();
        return survey;
    }

    /** Whether our port and every switch are as they were left, at one packet each. */
    boolean seemsUnchanged(Survey left) {
        PortInfo own = ownPort();
        PortInfo before = left.portInfo(left.local()).orElseThrow();
        if (own.state() != before.state() || own.lid() != before.lid() || own.get(PortInfo.MANAGER_LID) != own.lid())
            return false;
        // Nearest first: a switch tells of a dead cable before we would wait for all that lies behind it.
        Map<Integer, List<Device>> byDistance = left.fabric().switches().stream()
                .collect(Collectors.groupingBy(
                        device -> left.route(device.port(0).end()).hops(), TreeMap::new, Collectors.toList()));
        return byDistance.values().stream().allMatch(switches -> seemUnchanged(left, switches));
    }

    private boolean seemUnchanged(Survey left, List<Device> switches) {
        var questions = new Questions(channel);
        var unchanged = new BitSet();
        for (Device device : switches) {
            int top = left.switchInfo(device.index()).get(SwitchInfo.UNICAST_TOP);
            questions.ask(
                    Smp.get(left.route(device.port(0).end()), Smp.SWITCH_INFO, 0),
                    SwitchInfo::new,
                    info -> unchanged.set(
                            device.index(), !info.portChanged() && info.get(SwitchInfo.UNICAST_TOP) == top),
                    _ -> {});
        }
        questions.finish();
        return unchanged.cardinality() == switches.size();
    }

    private <T extends Attribute> T own(int attribute, Function<byte[], T> type) {
        var answers = new ArrayList<T>();
        var questions = new Questions(channel);
        questions.ask(Smp.get(Route.LOCAL, attribute, 0), type, answers::add, _ -> {});
        questions.finish();
        if (answers.isEmpty()) throw Sweep.ownPortIsSilent();
        return answers.getFirst();
    }
}
