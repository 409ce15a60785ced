package sluice.pmi.server;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Values that the ranks of one node share without a fence, and may wait for. */
final class NodeAttributes {
    private final Table values = new Table("a node's attributes");
    private final Map<Integer, List<Wait>> waits = new LinkedHashMap<>();

    private record Wait(String key, Consumer<String> then) {}

    @Nullable
    String get(String key) {
        return values.get(key);
    }

    void put(String key, String value) {
        values.put(key, value);
        for (List<Wait> ofRank : waits.values()) {
            ofRank.stream()
                    .filter(wait -> wait.key().equals(key))
                    .forEach(wait -> wait.then().accept(value));
            ofRank.removeIf(wait -> wait.key().equals(key));
        }
        waits.values().removeIf(List::isEmpty);
    }

    void await(int rank, String key, Consumer<String> then) {
        List<Wait> ofRank = waits.computeIfAbsent(rank, _ -> new ArrayList<>());
        if (ofRank.size() == Limits.MAX_WAITS_PER_RANK) {
            throw new Violation("it waits for more than " + Limits.MAX_WAITS_PER_RANK + " node attributes");
        }
        ofRank.add(new Wait(key, then));
    }

    Set<Integer> waitingRanks() {
        return waits.keySet();
    }
}
