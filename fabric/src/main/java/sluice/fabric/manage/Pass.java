package sluice.fabric.manage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Packet;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Questions;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.sweep.Survey;

/** One attempt to set up a surveyed fabric: the way to its nodes, what they have answered since, and what went wrong. For one thread. */
final class Pass {
    /** When so many nodes fail, the routes to them are probably stale, and a new sweep is quicker than waiting for each. */
    private static final int FAILED_NODES_TO_ABANDON = 16;

    final Survey survey;
    final Questions questions;

    private final boolean mayAbandon;
    private final Map<Port.End, PortInfo> ports = new HashMap<>();
    private final Map<Integer, SwitchInfo> switches = new HashMap<>();
    private final Map<Integer, String> failures = new TreeMap<>();
    private final BitSet withoutRoutes = new BitSet();
    private final List<String> faults = new ArrayList<>();
    private int writes;

    Pass(MadChannel channel, Survey survey, boolean mayAbandon) {
        this.survey = survey;
        this.mayAbandon = mayAbandon;
        questions = new Questions(channel);
    }

    Packet get(Port.End port, int attribute, int modifier) {
        return Smp.get(survey.route(port), attribute, modifier);
    }

    Packet set(Port.End port, int attribute, int modifier, byte[] data) {
        writes++;
        return Smp.set(survey.route(port), attribute, modifier, data);
    }

    PortInfo info(Port.End port) {
        PortInfo newer = ports.get(port);
        return newer != null ? newer : survey.portInfo(port).orElseThrow();
    }

    void learn(Port.End port, PortInfo info) {
        ports.put(port, info);
    }

    SwitchInfo switchInfo(Device device) {
        return switches.getOrDefault(device.index(), survey.switchInfo(device.index()));
    }

    void learn(Device device, SwitchInfo info) {
        switches.put(device.index(), info);
    }

    /** The survey with all that has been learnt since. */
    Survey current() {
        return survey.with(ports, switches);
    }

    /** Notes a node's first failure, such as "did not answer", at a task such as "its forwarding table". */
    Consumer<String> failureAt(Port.End port, String task) {
        return failure -> {
            Device device = survey.fabric().device(port.device());
            String node = device.guid() + " \"" + device.description() + "\"";
            failures.putIfAbsent(
                    device.index(),
                    "Could not set " + task + " at port " + port.port() + " of " + node + ": it " + failure + ".");
            if (isAbandoned()) questions.abandon();
        };
    }

    /** Notes a failure after which a switch cannot be trusted with data. Any other leaves the node's sound ports to come up. */
    Consumer<String> routingFailureAt(Device device, String task) {
        return failureAt(device.port(0).end(), task).andThen(_ -> withoutRoutes.set(device.index()));
    }

    boolean lacksRoutes(int device) {
        return withoutRoutes.get(device);
    }

    boolean isAbandoned() {
        return mayAbandon && failures.size() >= FAILED_NODES_TO_ABANDON;
    }

    void fault(String sentence) {
        faults.add(sentence);
    }

    /** Why the subnet is not all up. */
    List<String> problems() {
        return Stream.of(faults, survey.gaps(), failures.values())
                .flatMap(Collection::stream)
                .toList();
    }

    int writes() {
        return writes;
    }
}
