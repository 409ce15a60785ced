package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.List;
import sluice.fabric.routing.Destinations.Address;

/**
 * The last check before tables are used, made on the tables themselves. Every LID leaves its own switch by the right port and every
 * other switch by a channel, and the turns form no cycle. So each packet arrives, since a forwarding loop would be such a cycle.
 */
final class Audit {
    private Audit() {}

    /** The tables and the ports of the multicast tree are given by switch. */
    static void check(SwitchGraph graph, Destinations destinations, byte[][] tables, List<List<Integer>> treePorts)
            throws Unroutable {
        var turns = new Turns(graph);
        for (int s = 0; s < graph.size(); s++) {
            for (Address address : destinations.addresses()) {
                int port = tables[s][address.lid()] & 0xFF;
                int in = graph.channelAt(s, port);
                if (destinations.home(address.destination()) == s ? port != address.lastPort() : in == NONE)
                    throw new Unroutable("Switch %s would not deliver to LID %d. Check that no two ports have that LID."
                            .formatted(graph.guid(s), address.lid()));
                if (in != NONE)
                    turns.add(in, graph.channelAt(graph.head[in], tables[graph.head[in]][address.lid()] & 0xFF));
            }
            for (int from : treePorts.get(s)) {
                for (int to : treePorts.get(s)) {
                    if (from != to) turns.add(graph.reverse[graph.channelAt(s, from)], graph.channelAt(s, to));
                }
            }
        }
        if (!turns.sort()) throw new Unroutable("The tables would make a credit loop. Choose another engine.");
    }
}
