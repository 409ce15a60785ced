package sluice.pmi.server;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.pmi.Layout;

/**
 * Serves PMI-1.1 and PMI-2 to the ranks of one step on one node. It belongs to one thread.
 *
 * <p>Its effects depend on nothing but its inputs and their order, so its owner restores it by giving a new one the same
 * inputs. Whatever comes from another node may come twice.
 */
public final class PmiServer {
    /** The rank whose node keeps the published names. */
    public static final int NAME_KEEPER = 0;

    private final World world;
    private final Map<Integer, Rank> running = new LinkedHashMap<>();
    private final int firstRank;
    private long requestBytes;
    private boolean anyEnded;
    private boolean failed;

    public PmiServer(Layout layout, Effects effects) {
        world = World.of(layout, effects);
        layout.localRanks().forEach(rank -> running.put(rank, new Rank(rank, world)));
        firstRank = running.keySet().iterator().next();
    }

    /** The next bytes that a rank has written, cut anywhere. */
    public void received(int rank, byte[] bytes) {
        guarded(rank, () -> {
            requestBytes += bytes.length;
            Limits.check("the sum of one node's requests", requestBytes, Limits.MAX_REQUEST_BYTES);
            Objects.requireNonNull(running.get(rank), "no such rank runs here").receive(bytes);
        });
        failIfNobodyCanPut();
    }

    public void ended(int rank) {
        running.remove(rank);
        anyEnded = true;
        failIfNobodyCanPut();
    }

    /** One node's contribution to a fence. They come in the order of the nodes, this one's too. */
    public void gathered(int fence, byte[] keys, boolean last) {
        guarded(firstRank, () -> world.keys().gathered(fence, keys, last));
    }

    /** What is to be given to {@link #answered} on the asker's node. */
    public byte[] answer(int asker, int id, byte[] question) {
        try {
            return world.names().answer(asker, id, question);
        } catch (Violation violation) {
            fail(asker, violation);
            return new byte[0];
        }
    }

    /** An empty answer fails the request. */
    public void answered(int rank, int id, byte[] answer) {
        guarded(rank, () -> world.names().answered(rank, id, answer));
    }

    private void failIfNobodyCanPut() {
        Set<Integer> waiting = world.nodeAttributes().waitingRanks();
        if (!anyEnded || running.isEmpty() || !waiting.containsAll(running.keySet())) return;
        fail(
                running.keySet().iterator().next(),
                new Violation("it waits for a node attribute, and the ranks that could put it have ended"));
    }

    private void guarded(int rank, Runnable work) {
        try {
            if (!failed) work.run();
        } catch (Violation violation) {
            fail(rank, violation);
        }
    }

    private void fail(int rank, Violation violation) {
        if (!failed) world.effects().failed(rank, Objects.requireNonNull(violation.getMessage()));
        failed = true;
    }
}
