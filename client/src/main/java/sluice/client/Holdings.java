package sluice.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The futures and streams that must be ended when their owner is closed. They are ended under no lock. */
final class Holdings {
    private final Map<Object, Runnable> endings = new HashMap<>();
    private boolean closed;

    synchronized void checkOpen() {
        if (closed) throw new IllegalStateException("The handle or its client is closed.");
    }

    /** What comes too late is ended at once. */
    void add(Object held, Runnable ending) {
        synchronized (this) {
            if (!closed) {
                endings.put(held, ending);
                return;
            }
        }
        ending.run();
    }

    synchronized void remove(Object held) {
        endings.remove(held);
    }

    void close() {
        List<Runnable> all;
        synchronized (this) {
            closed = true;
            all = List.copyOf(endings.values());
            endings.clear();
        }
        all.forEach(Runnable::run);
    }
}
