package sluice.pmi.server;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Texts by name, within {@link Limits#MAX_TABLE_BYTES}. */
final class Table {
    /** About what the heap spends on an entry besides its characters. */
    private static final int ENTRY_BYTES = 128;

    private final String description;
    private final Map<String, String> entries = new HashMap<>();
    private long bytes;

    Table(String description) {
        this.description = description;
    }

    @Nullable
    String get(String name) {
        return entries.get(name);
    }

    void put(String name, String value) {
        remove(name);
        bytes += cost(name, value);
        Limits.check(description, bytes, Limits.MAX_TABLE_BYTES);
        entries.put(name, value);
    }

    @Nullable
    String remove(String name) {
        String old = entries.remove(name);
        if (old != null) bytes -= cost(name, old);
        return old;
    }

    private static int cost(String name, String value) {
        return ENTRY_BYTES + name.length() + value.length();
    }
}
