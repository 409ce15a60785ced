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

    private final Map<Class<?>, IdMap<List<Entry>>> bucketsByKind;

    private Registry(Map<Class<?>, IdMap<List<Entry>>> bucketsByKind) {
        this.bucketsByKind = bucketsByKind;
    }

    public <T extends Entry> @Nullable T get(Class<T> kind, String key) {
        for (Entry entry : bucket(kind, key)) if (entry.key().equals(key)) return kind.cast(entry);
        return null;
    }

    public boolean hasAny(Class<? extends Entry> kind) {
        return !buckets(kind).isEmpty();
    }

    /** Sorted by key, anew for each call. */
    public <T extends Entry> List<T> all(Class<T> kind) {
        if (!hasAny(kind)) return List.of();
        return unsorted(kind).sorted(Comparator.comparing(Entry::key)).toList();
    }

    /** For kinds that may have very many entries. */
    public <T extends Entry> Stream<T> unsorted(Class<T> kind) {
        return buckets(kind).stream().flatMap(List::stream).map(kind::cast);
    }

    /** An object that stays the same for as long as the entries of this class do, for those who cache. */
    public Object version(Class<? extends Entry> kind) {
        return Objects.requireNonNullElse(bucketsByKind.get(kind), kind);
    }

    Registry with(Entry entry) {
        return replace(entry, Stream.of(entry));
    }

    Registry without(Entry entry) {
        return replace(entry, Stream.empty());
    }

    private Registry replace(Entry entry, Stream<Entry> replacement) {
        Class<?> kind = entry.getClass();
        Stream<Entry> others =
                bucket(kind, entry.key()).stream().filter(other -> !other.key().equals(entry.key()));
        List<Entry> bucket = Stream.concat(others, replacement).toList();
        int slot = slot(entry.key());
        var next = new HashMap<>(bucketsByKind);
        next.put(
                kind,
                bucket.isEmpty() ? buckets(kind).without(slot) : buckets(kind).with(slot, bucket));
        return new Registry(next);
    }

    private IdMap<List<Entry>> buckets(Class<?> kind) {
        return bucketsByKind.getOrDefault(kind, IdMap.empty());
    }

    private List<Entry> bucket(Class<?> kind, String key) {
        return Objects.requireNonNullElse(buckets(kind).get(slot(key)), List.of());
    }

    /** Three levels of the trie. */
    private static int slot(String key) {
        return (key.hashCode() * 0x9E3779B9) >>> 17;
    }
}
