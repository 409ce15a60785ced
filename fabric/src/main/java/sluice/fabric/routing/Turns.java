package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.Arrays;

/**
 * The turns in use, which make up the channel dependency graph. Once {@link #sort} has found no cycle, the channels stay in an
 * order that every turn follows, and {@link #admit} refuses a turn that would close one. The order is kept up by the method of
 * Pearce and Kelly.
 */
final class Turns {
    private final SwitchGraph graph;
    /** A turn's index is the offset of its first channel plus its second channel. */
    private final int[] offset;

    private final int[] uses;
    private final boolean[] refused;
    private final int[] rank;
    private final int[] channelOfRank;
    private final long[] seenIn;
    private final int[] found;
    private long search;
    private long work;
    private long allowance = Long.MAX_VALUE;

    Turns(SwitchGraph graph) {
        this.graph = graph;
        offset = new int[graph.channels()];
        int count = 0;
        for (int c = 0; c < offset.length; c++) {
            offset[c] = count - graph.first[graph.head[c]];
            count += graph.degree(graph.head[c]);
        }
        uses = new int[count];
        refused = new boolean[count];
        rank = new int[offset.length];
        channelOfRank = new int[offset.length];
        seenIn = new long[offset.length];
        found = new int[offset.length];
    }

    /** The turns of some routes, not yet sorted. */
    static Turns of(Routes routes) {
        var turns = new Turns(routes.graph);
        for (int s = 0; s < routes.graph.size(); s++) turns.addFrom(s, routes);
        return turns;
    }

    private void addFrom(int s, Routes routes) {
        for (int destination = 0; destination < routes.destinations.count(); destination++) {
            int in = routes.next(s, destination);
            if (in != NONE) add(in, routes.next(graph.head[in], destination));
        }
    }

    /** Counts one use, unchecked: before sorting, or to undo a release. Here as elsewhere, an out of NONE makes no turn. */
    void add(int in, int out) {
        if (out != NONE) uses[offset[in] + out]++;
    }

    void release(int in, int out) {
        if (out != NONE) uses[offset[in] + out]--;
    }

    /** Orders the channels. False if the turns form a credit loop. */
    boolean sort() {
        var waiting = new int[rank.length];
        for (int in = 0; in < rank.length; in++) {
            for (int out = graph.first[graph.head[in]]; out < graph.first[graph.head[in] + 1]; out++) {
                if (uses[offset[in] + out] > 0) waiting[out]++;
            }
        }
        int ranked = 0;
        for (int c = 0; c < rank.length; c++) if (waiting[c] == 0) channelOfRank[ranked++] = c;
        for (int next = 0; next < ranked; next++) {
            int in = channelOfRank[next];
            rank[in] = next;
            for (int out = graph.first[graph.head[in]]; out < graph.first[graph.head[in] + 1]; out++) {
                if (uses[offset[in] + out] > 0 && --waiting[out] == 0) channelOfRank[ranked++] = out;
            }
        }
        return ranked == rank.length;
    }

    /** Counts one use of a turn, unless that would close a cycle or {@link #isHopeless} says so. */
    boolean admit(int in, int out) {
        if (out == NONE) return true;
        if (isHopeless(in, out)) return false;
        if (rank[in] > rank[out] && !reorder(in, out)) {
            refused[offset[in] + out] = true;
            return false;
        }
        add(in, out);
        return true;
    }

    /** Whether a turn goes against the order, and has been refused before or there are no steps left to search with. */
    boolean isHopeless(int in, int out) {
        return out != NONE && rank[in] > rank[out] && (work > allowance || refused[offset[in] + out]);
    }

    /** Lets searches begin while {@link #work} is no more than this. */
    void allow(long steps) {
        allowance = steps;
    }

    /** Turns released since a refusal may have opened its cycle. */
    void forgetRefusals() {
        Arrays.fill(refused, false);
        work += refused.length / 64;
    }

    /** The steps spent in searching for cycles. */
    long work() {
        return work;
    }

    /** Between the two channels, moves all that leads to in ahead of all that follows from out. */
    private boolean reorder(int in, int out) {
        search++;
        int followers = gatherFollowers(out, in);
        if (followers == NONE) return false;
        int all = gatherLeaders(in, rank[out], followers);
        for (int i = 0; i < all; i++) found[i] = rank[found[i]];
        int[] places = Arrays.copyOf(found, all);
        Arrays.sort(places);
        Arrays.sort(found, 0, followers);
        Arrays.sort(found, followers, all);
        for (int i = 0; i < all; i++) found[i] = channelOfRank[found[i]];
        for (int i = 0; i < all; i++) {
            int channel = found[(followers + i) % all];
            rank[channel] = places[i];
            channelOfRank[places[i]] = channel;
        }
        return true;
    }

    /** How many channels that are ranked before the goal follow from the start; NONE if the goal itself does. */
    private int gatherFollowers(int start, int goal) {
        int count = visit(start, 0);
        for (int next = 0; next < count; next++) {
            int in = found[next];
            int s = graph.head[in];
            work += graph.degree(s);
            for (int out = graph.first[s]; out < graph.first[s + 1]; out++) {
                if (uses[offset[in] + out] == 0 || rank[out] > rank[goal]) continue;
                if (out == goal) return NONE;
                count = visit(out, count);
            }
        }
        return count;
    }

    private int gatherLeaders(int start, int aboveRank, int from) {
        int count = visit(start, from);
        for (int next = from; next < count; next++) {
            int out = found[next];
            int s = graph.tail[out];
            work += graph.degree(s);
            for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
                int in = graph.reverse[c];
                if (rank[in] > aboveRank && uses[offset[in] + out] > 0) count = visit(in, count);
            }
        }
        return count;
    }

    private int visit(int channel, int count) {
        if (seenIn[channel] == search) return count;
        seenIn[channel] = search;
        found[count] = channel;
        return count + 1;
    }
}
