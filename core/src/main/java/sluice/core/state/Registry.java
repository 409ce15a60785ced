package sluice.core.state;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;

/** The entries, by class and key. It is immutable, and a change copies little of it. */
public final class Registry {
    public static final Registry EMPTY = new Registry(Map.of());

    private final Map<Class<?>, KeyMap<String, Entry>> byKind;

    private Registry(Map<Class<?>, KeyMap<String, Entry>> byKind) {
        this.byKind = byKind;
    }

    public <T extends Entry> @Nullable T get(Class<T> kind, String key) {
        return kind.cast(ofKind(kind).get(key));
    }

    public boolean hasAny(Class<? extends Entry> kind) {
        return !ofKind(kind).isEmpty();
    }

    /** Sorted by key, anew for each call. */
    public <T extends Entry> List<T> all(Class<T> kind) {
        if (!hasAny(kind)) return List.of();
        return unsorted(kind).sorted(Comparator.comparing(Entry::key)).toList();
    }

    /** For kinds that may have very many entries. */
    public <T extends Entry> Stream<T> unsorted(Class<T> kind) {
        return ofKind(kind).entries().map(each -> kind.cast(each.getValue()));
    }

    /** An object that stays the same for as long as the entries of this class do, for those who cache. */
    public Object version(Class<? extends Entry> kind) {
        return Objects.requireNonNullElse(byKind.get(kind), kind);
    }

    Registry with(Entry entry) {
        return replace(entry, entry);
    }

    Registry without(Entry entry) {
        return replace(entry, null);
    }

    private Registry replace(Entry entry, @Nullable Entry replacement) {
        var next = new HashMap<>(byKind);
        next.put(entry.getClass(), ofKind(entry.getClass()).with(entry.key(), replacement));
        return new Registry(next);
    }

    private KeyMap<String, Entry> ofKind(Class<?> kind) {
        return byKind.getOrDefault(kind, KeyMap.empty());
    }
}
