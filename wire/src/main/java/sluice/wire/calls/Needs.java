package sluice.wire.calls;

import java.util.HashMap;
import java.util.Map;

/** Numbers the needs of a machine's waiting commands, which may be of any class, so that equal ones stay equal. */
public final class Needs {
    private final Map<Object, Held> held = new HashMap<>();
    private long lastNumber;

    private record Held(long number, int holders) {}

    synchronized long hold(Object need) {
        Held before = held.get(need);
        Held now = before == null ? new Held(++lastNumber, 1) : new Held(before.number(), before.holders() + 1);
        held.put(need, now);
        return now.number();
    }

    synchronized void release(Object need) {
        held.computeIfPresent(
                need, (_, before) -> before.holders() == 1 ? null : new Held(before.number(), before.holders() - 1));
    }
}
