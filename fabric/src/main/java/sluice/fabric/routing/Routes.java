package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

/** Routes in the making: for each destination a tree of channels that ends at its switch, and the loads that result. */
final class Routes {
    final SwitchGraph graph;
    final Destinations destinations;
    /** By channel. */
    final int[] load;

    /** By switch and destination: which of the switch's channels is taken, counted from 1. */
    private final byte[][] exits;
    /** By switch and destination: how many hosts send through it. A subnet has fewer than 2^16. */
    private final char[][] senders;

    /** By switch: the sum of its channels' loads. */
    private final long[] loadFrom;

    private int longestPlanted;

    Routes(SwitchGraph graph, Destinations destinations) {
        this.graph = graph;
        this.destinations = destinations;
        load = new int[graph.channels()];
        loadFrom = new long[graph.size()];
        exits = new byte[graph.size()][destinations.count()];
        senders = new char[graph.size()][destinations.hostCount()];
    }

    /** The channel by which a destination leaves a switch; NONE at its home. */
    int next(int s, int destination) {
        int exit = exits[s][destination] & 0xFF;
        return exit == 0 ? NONE : graph.first[s] + exit - 1;
    }

    /** Whether any host's packets for this one cross a channel. */
    boolean carries(int channel, int host) {
        return next(graph.tail[channel], host) == channel && senders[graph.tail[channel]][host] > 0;
    }

    int senders(int s, int host) {
        return senders[s][host];
    }

    /**
     * Gives a destination its routes.
     *
     * @param next the channel to take at each switch
     * @param order all switches, each after the one that it forwards to
     */
    void plant(int destination, int[] next, int[] order) {
        var gathered = destination < destinations.hostCount() ? graph.hosts.clone() : new int[graph.size()];
        var behind = new int[graph.size()];
        for (int i = order.length - 1; i > 0; i--) {
            int s = order[i];
            int channel = next[s];
            exits[s][destination] = exitOf(channel);
            if (gathered[s] == 0) continue;
            senders[s][destination] = (char) gathered[s];
            load[channel] += gathered[s];
            loadFrom[s] += gathered[s];
            gathered[graph.head[channel]] += gathered[s];
            behind[graph.head[channel]] = Math.max(behind[graph.head[channel]], behind[s] + 1);
        }
        longestPlanted = Math.max(longestPlanted, behind[order[0]]);
    }

    /** Makes the switch that a channel leaves send a host's packets that way. */
    void redirect(int host, int channel) {
        int s = graph.tail[channel];
        carry(host, s, -senders[s][host]);
        exits[s][host] = exitOf(channel);
        carry(host, s, senders[s][host]);
    }

    private void carry(int host, int from, int amount) {
        for (int c = next(from, host); c != NONE; c = next(graph.head[c], host)) {
            load[c] += amount;
            loadFrom[graph.tail[c]] += amount;
            if (c != next(from, host)) senders[graph.tail[c]][host] += (char) amount;
        }
    }

    /** The first host, going round from a given one, for which a channel carries something; or NONE. */
    int hostUsing(int channel, int from) {
        byte[] row = exits[graph.tail[channel]];
        char[] amounts = senders[graph.tail[channel]];
        byte wanted = exitOf(channel);
        for (int host = from; host < amounts.length; host++) if (row[host] == wanted && amounts[host] > 0) return host;
        for (int host = 0; host < from; host++) if (row[host] == wanted && amounts[host] > 0) return host;
        return NONE;
    }

    /** In channels, between hosts, before any was redirected. */
    int longestPlanted() {
        return longestPlanted;
    }

    /** How many channels a packet crosses, from this one on. */
    int lengthFrom(int channel, int destination) {
        int length = 0;
        for (int c = channel; c != NONE; c = next(graph.head[c], destination)) length++;
        return length;
    }

    long meanLoadFrom(int s) {
        return loadFrom[s] / graph.degree(s);
    }

    int largestLoad() {
        int largest = 0;
        for (int each : load) largest = Math.max(largest, each);
        return largest;
    }

    private byte exitOf(int channel) {
        return (byte) (channel - graph.first[graph.tail[channel]] + 1);
    }
}
