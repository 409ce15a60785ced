package sluice.fabric.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Questions;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * One walk over the fabric, outwards from our own port, on the caller's thread. A node is reached by the route that answered first,
 * which avoids lossy links where there is a choice. Every cable between switches is tried from both ends, which shows up two nodes
 * with one GUID. Whatever does not answer, or contradicts itself, is a gap in the survey and never an exception.
 */
public final class Sweep {
    private static final System.Logger LOG = System.getLogger(Sweep.class.getName());
    private static final int MELLANOX = 0x0002C9;
    private static final Field MELLANOX_FDR10 = new Field(127, 1);

    private final Questions questions;
    private final Map<Guid, Sighting> nodes = new HashMap<>();
    private final List<String> gaps = new ArrayList<>();
    private @Nullable Sighting local;

    private Sweep(MadChannel channel) {
        questions = new Questions(channel);
    }

    /** Throws {@link Refused} if not even our own port answers. */
    public static Survey run(MadChannel channel) {
        var sweep = new Sweep(channel);
        sweep.questions.ask(Smp.get(Route.LOCAL, Smp.NODE_INFO, 0), NodeInfo::new, sweep::start, _ -> {});
        sweep.questions.finish();
        if (sweep.local == null || !sweep.local.isUsable()) throw ownPortIsSilent();
        return new SurveyBuilder(sweep.nodes.values(), sweep.gaps).build(sweep.local);
    }

    public static Refused ownPortIsSilent() {
        return new Refused(
                Code.UNREACHABLE, "This machine's own InfiniBand port does not answer.", "Check it with `ibstat`.");
    }

    private void start(NodeInfo info) {
        local = new Sighting(info, Route.LOCAL);
        meet(local);
        enter(local, info, Route.LOCAL);
    }

    private void meet(Sighting node) {
        nodes.put(node.first.guid(), node);
        questions.ask(
                Smp.get(node.route, Smp.NODE_DESCRIPTION, 0),
                text -> node.description = printable(text),
                failure -> LOG.log(Level.WARNING, "Asked for its description, " + node + " " + failure + "."));
        if (!node.first.isSwitch()) return;
        questions.ask(
                Smp.get(node.route, Smp.SWITCH_INFO, 0),
                SwitchInfo::new,
                info -> {
                    // Only now, so that a port which changes after it was read leaves the switch's flag set for the
                    // next look.
                    node.switchInfo = info;
                    for (int port = 1; port <= node.first.portCount(); port++) readPort(node, port, node.route);
                },
                failure -> gaps.add("The switch " + node + " " + failure + "."));
    }

    private void enter(Sighting node, NodeInfo info, Route route) {
        int port = node.endPort(info.entryPort());
        if (node.routes[port] != null) return;
        node.routes[port] = route;
        node.identities[port] = info;
        readPort(node, port, route);
    }

    private void readPort(Sighting node, int port, Route route) {
        Consumer<PortInfo> onAnswer = info -> {
            node.ports[port] = info;
            if (port == 0 || !info.state().hasLink()) return;
            if (node.first.get(NodeInfo.VENDOR) == MELLANOX && Rates.mayBeFdr10(info)) readFdr10(node, port, route);
            // Only a switch passes packets on, but our own adapter sends them.
            if (node.first.isSwitch() || route.hops() == 0) cross(node, port, route);
        };
        questions.ask(
                Smp.get(route, Smp.PORT_INFO, port),
                PortInfo::new,
                onAnswer,
                failure -> gaps.add("Asked about " + node.name(port) + ", the node " + failure + "."));
    }

    /** FDR10 is its maker's own speed, and looks like QDR in the standard attribute. Devices that lack it refuse the question. */
    private void readFdr10(Sighting node, int port, Route route) {
        questions.ask(
                Smp.get(route, Smp.MELLANOX_PORT_INFO, port),
                data -> node.fdr10.set(port, MELLANOX_FDR10.get(data, 0) != 0),
                _ -> {});
    }

    private void cross(Sighting from, int port, Route route) {
        if (route.hops() == Route.MAX_HOPS) {
            if (from.neighbours[port] == null)
                gaps.add("Whatever is on " + from.name(port) + " is over " + Route.MAX_HOPS + " hops away.");
            return;
        }
        Route further = route.then(port);
        questions.ask(
                Smp.get(further, Smp.NODE_INFO, 0),
                NodeInfo::new,
                info -> arrive(from, port, info, further),
                failure -> gaps.add("The node on " + from.name(port) + " " + failure + "."));
    }

    private void arrive(Sighting from, int port, NodeInfo info, Route route) {
        Sighting known = nodes.get(info.guid());
        Sighting node = known != null ? known : new Sighting(info, route);
        int entry = info.entryPort();
        if (known == null && nodes.size() == Fabric.MAX_DEVICES) {
            gaps.add("The node on " + from.name(port) + " is one more than a subnet can have.");
        } else if (info.kind() != node.first.kind()
                || info.portCount() != node.first.portCount()
                || (node.equals(from) && entry == port)
                || !from.admits(port, node, entry)
                || !node.admits(entry, from, port)) {
            gaps.add("The node on " + from.name(port) + " claims to be " + node.name(entry)
                    + ", which is cabled otherwise: two nodes have one GUID, or a cable was moved.");
        } else {
            from.join(port, node, entry);
            node.join(entry, from, port);
            if (known == null) meet(node);
            enter(node, info, route);
        }
    }

    /** Its owner may have put anything there, and it goes to terminals and logs. */
    private static String printable(byte[] text) {
        int length = 0;
        while (length < text.length && text[length] != 0) length++;
        char[] characters = new String(text, 0, length, UTF_8).toCharArray();
        for (int i = 0; i < characters.length; i++) if (Character.isISOControl(characters[i])) characters[i] = ' ';
        return new String(characters).strip();
    }
}
