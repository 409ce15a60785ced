package sluice.model.event;

import java.util.List;

/** The classes of {@link Entry}. They live in their features' packages, so the interface cannot be sealed. */
public final class Entries {
    public static final List<Class<? extends Entry>> KINDS = List.of();

    private Entries() {}

    public static String kindOf(Entry entry) {
        if (!KINDS.contains(entry.getClass())) throw new IllegalStateException(entry.getClass() + " is not listed");
        return entry.getClass().getSimpleName();
    }

    /** Unique among all entries. */
    public static String pathOf(Entry entry) {
        return kindOf(entry) + "/" + entry.key();
    }
}
