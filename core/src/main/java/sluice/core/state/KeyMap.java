package sluice.core.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable map for keys of any kind. A change copies little of it. */
public final class KeyMap<K, V> {
    private final IdMap<List<Map.Entry<K, V>>> buckets;

    private KeyMap(IdMap<List<Map.Entry<K, V>>> buckets) {
        this.buckets = buckets;
    }

    public static <K, V> KeyMap<K, V> empty() {
        return new KeyMap<>(IdMap.empty());
    }

    public boolean isEmpty() {
        return buckets.isEmpty();
    }

    public @Nullable V get(K key) {
        for (Map.Entry<K, V> entry : bucket(slot(key))) if (entry.getKey().equals(key)) return entry.getValue();
        return null;
    }

    public V get(K key, V otherwise) {
        V value = get(key);
        return value != null ? value : otherwise;
    }

    /** With this value for the key, or without the key if it is null. */
    public KeyMap<K, V> with(K key, @Nullable V value) {
        int slot = slot(key);
        var bucket = new ArrayList<Map.Entry<K, V>>(2);
        for (Map.Entry<K, V> entry : bucket(slot)) if (!entry.getKey().equals(key)) bucket.add(entry);
        if (value != null) bucket.add(Map.entry(key, value));
        return new KeyMap<>(bucket.isEmpty() ? buckets.without(slot) : buckets.with(slot, bucket));
    }

    /** In no order that may be relied on. */
    public Stream<Map.Entry<K, V>> entries() {
        return buckets.stream().flatMap(List::stream);
    }

    private List<Map.Entry<K, V>> bucket(int slot) {
        return Objects.requireNonNullElse(buckets.get(slot), List.of());
    }

    /** Three levels of the trie. */
    private static int slot(Object key) {
        return (key.hashCode() * 0x9E3779B9) >>> 17;
    }
}
