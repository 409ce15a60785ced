package sluice.node.launch;

import java.util.LinkedHashMap;
import java.util.Map;
import sluice.model.blob.Blob;
import sluice.model.text.Bytes;

/** Remembers the last environment that it parsed, which an array's next task has too. Safe across threads. */
final class Environments {
    private record Parsed(Bytes content, Map<String, String> variables) {}

    private volatile Parsed last = new Parsed(Bytes.EMPTY, Map.of());

    /** A new map, which keeps the order. */
    Map<String, String> parse(Bytes content) {
        Parsed known = last;
        if (!known.content().equals(content)) {
            known = new Parsed(content, Blob.environmentOf(content));
            last = known;
        }
        return new LinkedHashMap<>(known.variables());
    }
}
