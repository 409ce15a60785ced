package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The cables that carry multicast. A packet may take any turn between them, so all those turns count as in use. */
final class SpanningTree {
    private final SwitchGraph graph;
    private final Turns turns;
    private final boolean[] member;
    /** Union-find over the switches. */
    private final int[] leader;

    private int cables;

    private SpanningTree(SwitchGraph graph, Turns turns) {
        this.graph = graph;
        this.turns = turns;
        member = new boolean[graph.channels()];
        leader = new int[graph.size()];
        Arrays.setAll(leader, s -> s);
    }

    /** Takes the preferred channels, then any others, as far as their turns are admitted. Empty if they do not span the graph. */
    static Optional<SpanningTree> within(SwitchGraph graph, Turns turns, Iterable<Integer> preferred) {
        var tree = new SpanningTree(graph, turns);
        for (int channel : preferred) tree.offer(channel);
        for (int channel = 0; channel < graph.channels(); channel++) tree.offer(channel);
        return tree.cables == graph.size() - 1 ? Optional.of(tree) : Optional.empty();
    }

    List<Integer> portsOf(int s) {
        var ports = new ArrayList<Integer>();
        for (int c = graph.first[s]; c < graph.first[s + 1]; c++) if (member[c]) ports.add(graph.port[c]);
        return List.copyOf(ports);
    }

    private record Turn(int in, int out) {}

    private void offer(int channel) {
        int near = leaderOf(graph.tail[channel]);
        int far = leaderOf(graph.head[channel]);
        if (near == far) return;
        var needed = turnsAtTailOf(channel);
        needed.addAll(turnsAtTailOf(graph.reverse[channel]));
        for (int i = 0; i < needed.size(); i++) {
            if (turns.admit(needed.get(i).in, needed.get(i).out)) continue;
            for (Turn turn : needed.subList(0, i)) turns.release(turn.in, turn.out);
            return;
        }
        member[channel] = true;
        member[graph.reverse[channel]] = true;
        leader[near] = far;
        cables++;
    }

    private List<Turn> turnsAtTailOf(int channel) {
        var found = new ArrayList<Turn>();
        int s = graph.tail[channel];
        for (int other = graph.first[s]; other < graph.first[s + 1]; other++) {
            if (!member[other]) continue;
            found.add(new Turn(graph.reverse[other], channel));
            found.add(new Turn(graph.reverse[channel], other));
        }
        return found;
    }

    private int leaderOf(int s) {
        while (leader[s] != s) {
            leader[s] = leader[leader[s]];
            s = leader[s];
        }
        return s;
    }
}
