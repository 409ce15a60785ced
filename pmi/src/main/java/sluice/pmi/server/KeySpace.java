package sluice.pmi.server;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The step's keys as this node has them, and the fences that bring it those of the other nodes. */
final class KeySpace {
    private final Effects effects;
    private final int localRanks;
    private final boolean alone;
    private final Table keys = new Table("the key-value space");
    private final Packet unshared = new Packet();

    /** What each rank in the fence does once it is through. */
    private final Map<Integer, Runnable> inFence = new LinkedHashMap<>();

    private int fencesPassed;

    KeySpace(Effects effects, int localRanks, boolean alone) {
        this.effects = effects;
        this.localRanks = localRanks;
        this.alone = alone;
    }

    int fencesPassed() {
        return fencesPassed;
    }

    @Nullable
    String get(String key) {
        return keys.get(key);
    }

    void put(String key, String value) {
        keys.put(key, value);
        if (alone) return;
        Limits.check(
                "what one node puts between two fences",
                unshared.add(key, value).sizeBytes(),
                Limits.MAX_CONTRIBUTION_BYTES);
    }

    void fence(int rank, Runnable then) {
        if (inFence.putIfAbsent(rank, then) != null) throw new Violation("it entered a fence that it was already in");
        if (inFence.size() == 1) effects.waiting(fencesPassed);
        if (inFence.size() < localRanks) return;
        if (alone) pass();
        else effects.contribute(fencesPassed, unshared.take());
    }

    /** Every node takes all contributions in the same order, so they agree even on a key that was put twice. */
    void gathered(int fence, byte[] contribution, boolean last) {
        if (fence != fencesPassed || inFence.size() < localRanks) return;
        List<String> texts = Packet.texts(contribution);
        for (int i = 0; i < texts.size(); i += 2) keys.put(texts.get(i), texts.get(i + 1));
        if (last) pass();
    }

    private void pass() {
        effects.passed(fencesPassed++);
        inFence.values().forEach(Runnable::run);
        inFence.clear();
    }
}
