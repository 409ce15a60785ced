package sluice.store.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import sluice.store.codec.Codec;

/**
 * The last version of each record of a transaction, until it is written. Encoding costs as much as SQLite does, so a
 * helper encodes a large transaction's records meanwhile. The owner never waits for it, and does itself what it finds undone.
 */
final class Unwritten<K, V> {
    private static final int RECORDS_A_SHARE = 64;

    private final Map<K, Version<V>> latest = new LinkedHashMap<>();
    private List<Version<V>> share = new ArrayList<>();

    private static final class Version<V> {
        final V record;
        volatile boolean superseded;
        volatile byte @Nullable [] encoded;

        Version(V record) {
            this.record = record;
        }

        byte[] bytes() {
            byte[] bytes = encoded;
            if (bytes == null) encoded = bytes = Codec.encode(record);
            return bytes;
        }
    }

    void put(K key, V record) {
        var version = new Version<>(record);
        Version<V> old = latest.put(key, version);
        if (old != null) old.superseded = true;
        share.add(version);
        if (share.size() < RECORDS_A_SHARE) return;
        List<Version<V>> full = share;
        share = new ArrayList<>();
        // A failure there needs no report: the owner meets it again.
        var _ = ForkJoinPool.commonPool().submit(() -> {
            for (Version<V> each : full) if (!each.superseded) each.bytes();
        });
    }

    boolean isEmpty() {
        return latest.isEmpty();
    }

    List<V> records() {
        return latest.values().stream().map(version -> version.record).toList();
    }

    /** Hands over each with its bytes, in the order in which their keys first came, and forgets them. */
    void drain(BiConsumer<V, byte[]> writer) {
        latest.values().forEach(version -> writer.accept(version.record, version.bytes()));
        clear();
    }

    void clear() {
        latest.clear();
        share.clear();
    }
}
