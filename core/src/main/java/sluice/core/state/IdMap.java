package sluice.core.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map from small non-negative numbers, in their order. A change copies one path of a 32-way trie, so a
 * view of a million jobs is published without copying them.
 */
public final class IdMap<V> implements Iterable<V> {
    private static final int BITS = 5;
    private static final int WIDTH = 1 << BITS;
    private static final int MASK = WIDTH - 1;

    private final @Nullable Object @Nullable [] root;
    /** How far a key is shifted to find its slot in the root. */
    private final int shift;

    private final int size;

    private IdMap(@Nullable Object @Nullable [] root, int shift, int size) {
        this.root = root;
        this.shift = shift;
        this.size = size;
    }

    public static <V> IdMap<V> empty() {
        return new IdMap<>(null, 0, 0);
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public @Nullable V get(int key) {
        if (key < 0 || key >>> shift >= WIDTH) return null;
        Object found = root;
        for (int level = shift; level >= 0 && found != null; level -= BITS) {
            found = ((Object[]) found)[(key >>> level) & MASK];
        }
        return found == null ? null : value(found);
    }

    public IdMap<V> with(int key, V value) {
        if (key < 0) throw new IllegalArgumentException("negative key " + key);
        @Nullable Object[] top = root;
        int topShift = shift;
        for (; key >>> topShift >= WIDTH; topShift += BITS) {
            if (top != null) top = copyWith(null, 0, top);
        }
        return new IdMap<>(put(top, topShift, key, value), topShift, get(key) == null ? size + 1 : size);
    }

    public IdMap<V> without(int key) {
        return get(key) == null ? this : new IdMap<>(put(root, shift, key, null), shift, size - 1);
    }

    /** Visits at least the values that are new or other than in an earlier version, at the cost of what has changed. */
    public void forEachChangedSince(IdMap<V> earlier, Consumer<V> action) {
        visitChanged(root, earlier.shift == shift ? earlier.root : null, shift, action);
    }

    public Stream<V> stream() {
        return StreamSupport.stream(spliterator(), false);
    }

    @Override
    public Iterator<V> iterator() {
        return new Iterator<>() {
            private final Deque<Object[]> branches = new ArrayDeque<>();
            private final int[] nextSlot = new int[shift / BITS + 1];
            private int left = size;

            {
                if (root != null) branches.push(root);
            }

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public V next() {
                if (left-- <= 0) throw new NoSuchElementException();
                while (true) {
                    int depth = branches.size() - 1;
                    if (nextSlot[depth] == WIDTH) {
                        nextSlot[depth] = 0;
                        branches.pop();
                        continue;
                    }
                    Object child = branches.getFirst()[nextSlot[depth]++];
                    if (child == null) continue;
                    if (depth == nextSlot.length - 1) return value(child);
                    branches.push((Object[]) child);
                }
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // Versions share what has not changed.
    private void visitChanged(@Nullable Object entry, @Nullable Object old, int level, Consumer<V> action) {
        if (entry == null || entry == old) return;
        if (level < 0) {
            action.accept(value(entry));
            return;
        }
        Object[] branch = (Object[]) entry;
        Object[] oldBranch = (Object[]) old;
        for (int slot = 0; slot < WIDTH; slot++)
            visitChanged(branch[slot], oldBranch == null ? null : oldBranch[slot], level - BITS, action);
    }

    @SuppressWarnings("unchecked") // Only values are stored in the lowest level.
    private V value(Object leaf) {
        return (V) leaf;
    }

    private static @Nullable Object @Nullable [] put(
            @Nullable Object @Nullable [] branch, int level, int key, @Nullable Object value) {
        int slot = (key >>> level) & MASK;
        if (level == 0) return copyWith(branch, slot, value);
        return copyWith(branch, slot, put(branch == null ? null : (Object[]) branch[slot], level - BITS, key, value));
    }

    /** Null if the copy would be empty, so that finished jobs leave nothing behind. */
    private static @Nullable Object @Nullable [] copyWith(
            @Nullable Object @Nullable [] branch, int slot, @Nullable Object child) {
        @Nullable Object[] copy = branch == null ? new Object[WIDTH] : branch.clone();
        copy[slot] = child;
        if (child != null) return copy;
        for (Object other : copy) if (other != null) return copy;
        return null;
    }
}
