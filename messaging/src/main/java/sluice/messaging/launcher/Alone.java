package sluice.messaging.launcher;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** A world of one. */
final class Alone implements Launcher {
    private final Map<String, String> values = new HashMap<>();

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public boolean isAbsent() {
        return true;
    }

    @Override
    public void put(String key, String value) {
        values.put(key, value);
    }

    @Override
    public void fence() {}

    @Override
    public String get(int rank, String key) {
        return requireNonNull(values.get(key));
    }

    @Override
    public void close() {}
}
