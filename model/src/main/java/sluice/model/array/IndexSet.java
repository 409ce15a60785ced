package sluice.model.array;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;

/**
 * An immutable set of array indices, kept as strided runs so that 0-999999 costs no more than 0-9. Set operations take
 * time in proportion to the runs, except where runs of different steps interleave.
 */
public final class IndexSet {
    public static final int MAX_INDEX = Integer.MAX_VALUE - 1;
    public static final IndexSet EMPTY = new IndexSet(List.of(), 0, 0, 0);

    // Slurm shows a step only for a set that is over both of these.
    private static final int STEPLESS_SIZE = 5;
    private static final int STEPLESS_SPAN = 10;

    // A set shares its runs with the one that withoutFirst() made it from: its members are those from `first` on.
    private final List<Run> runs;
    private final int firstRun;
    private final int first;
    private final int size;

    private IndexSet(List<Run> runs, int firstRun, int first, int size) {
        this.runs = runs;
        this.firstRun = firstRun;
        this.first = first;
        this.size = size;
    }

    public static IndexSet of(int... indices) {
        if (indices.length == 1) return ofRuns(List.of(Run.of(checked(indices[0]))));
        var builder = new RunBuilder();
        IntStream.of(indices).sorted().distinct().forEachOrdered(index -> builder.add(Run.of(checked(index))));
        return ofRuns(builder.runs());
    }

    /** Both ends are included; empty if last is below first. */
    public static IndexSet range(int first, int last) {
        return last < first ? EMPTY : ofRuns(List.of(new Run(checked(first), checked(last), 1)));
    }

    /** Reads indices, ranges and ranges with steps, in any order and with repeats: {@code 9,1-3,20-24:2}. */
    public static IndexSet parse(String text) {
        return IndexList.parse(text, MAX_INDEX, Code.BAD_VALUE);
    }

    /** The runs must ascend without overlapping. */
    static IndexSet ofRuns(List<Run> runs) {
        if (runs.isEmpty()) return EMPTY;
        return new IndexSet(
                runs,
                0,
                runs.getFirst().first(),
                runs.stream().mapToInt(Run::size).sum());
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int size() {
        return size;
    }

    public int first() {
        if (isEmpty()) throw new NoSuchElementException("The set is empty");
        return first;
    }

    public int last() {
        return runs.getLast().last();
    }

    public boolean contains(int index) {
        if (index < first) return false;
        int low = firstRun;
        int high = runs.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Run run = runs.get(middle);
            if (index < run.first()) high = middle - 1;
            else if (index > run.last()) low = middle + 1;
            else return run.contains(index);
        }
        return false;
    }

    /** Takes constant time. */
    public IndexSet withoutFirst() {
        if (size <= 1) return EMPTY;
        Run run = runs.get(firstRun);
        if (first < run.last()) return new IndexSet(runs, firstRun, first + run.step(), size - 1);
        return new IndexSet(runs, firstRun + 1, runs.get(firstRun + 1).first(), size - 1);
    }

    public IndexSet union(IndexSet other) {
        return merge(other, true, true, true);
    }

    public IndexSet minus(IndexSet other) {
        return merge(other, true, false, false);
    }

    public IndexSet intersect(IndexSet other) {
        return merge(other, false, true, false);
    }

    public boolean overlaps(IndexSet other) {
        if (size == 1) return other.contains(first);
        return other.size == 1 ? contains(other.first) : !intersect(other).isEmpty();
    }

    public IntStream stream() {
        return canonicalRuns().stream().flatMapToInt(Run::stream);
    }

    /** As squeue folds it: {@code 0-100:10} if the whole set is one long stride, and otherwise {@code 1,3,8-10}. */
    public String format() {
        List<Run> canonical = canonicalRuns();
        if (canonical.size() == 1 && size > STEPLESS_SIZE && last() - first > STEPLESS_SPAN) return toString();
        var text = new StringJoiner(",");
        for (var cursor = new Cursor(canonical); cursor.hasMore(); ) {
            int from = cursor.next();
            int to;
            do {
                to = cursor.takeUpTo(cursor.step() == 1 ? MAX_INDEX : cursor.next())
                        .last();
            } while (cursor.hasMore() && cursor.next() == to + 1);
            text.add(new Run(from, to, 1).toString());
        }
        return text.toString();
    }

    /** The stored form: equal sets give equal text, which {@link #parse} reads back. */
    @Override
    public String toString() {
        return canonicalRuns().stream().map(Run::toString).collect(Collectors.joining(","));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexSet that
                && size == that.size
                && first == that.first
                && canonicalRuns().equals(that.canonicalRuns());
    }

    @Override
    public int hashCode() {
        return isEmpty() ? 0 : (first * 31 + last()) * 31 + size;
    }

    private List<Run> canonicalRuns() {
        if (isEmpty()) return List.of();
        var builder = new RunBuilder();
        builder.add(new Run(first, runs.get(firstRun).last(), runs.get(firstRun).step()));
        runs.subList(firstRun + 1, runs.size()).forEach(builder::add);
        return builder.runs();
    }

    private IndexSet merge(IndexSet other, boolean keepOnlyMine, boolean keepShared, boolean keepOnlyTheirs) {
        var merged = new RunBuilder();
        var mine = new Cursor(canonicalRuns());
        var theirs = new Cursor(other.canonicalRuns());
        while (mine.hasMore() || theirs.hasMore()) {
            if (mine.next() < theirs.next()) {
                Run piece = mine.takeUpTo(theirs.next() - 1);
                if (keepOnlyMine) merged.add(piece);
            } else if (theirs.next() < mine.next()) {
                Run piece = theirs.takeUpTo(mine.next() - 1);
                if (keepOnlyTheirs) merged.add(piece);
            } else {
                int bound = mine.step() == theirs.step() ? Math.min(mine.runEnd(), theirs.runEnd()) : mine.next();
                Run piece = mine.takeUpTo(bound);
                theirs.takeUpTo(bound);
                if (keepShared) merged.add(piece);
            }
        }
        return ofRuns(merged.runs());
    }

    private static int checked(int index) {
        if (index < 0 || index > MAX_INDEX) throw new IllegalArgumentException("Not an array index: " + index);
        return index;
    }

    /** Walks through runs a piece at a time. Past the end, its next index is above every real one. */
    private static final class Cursor {
        private static final Run END = Run.of(MAX_INDEX + 1);

        private final Iterator<Run> later;
        private Run current;

        Cursor(List<Run> runs) {
            later = runs.iterator();
            current = later.hasNext() ? later.next() : END;
        }

        boolean hasMore() {
            return next() <= MAX_INDEX;
        }

        int next() {
            return current.first();
        }

        int step() {
            return current.step();
        }

        int runEnd() {
            return current.last();
        }

        Run takeUpTo(int bound) {
            Run piece = current.upTo(bound);
            if (piece.last() < current.last()) current = current.after(piece.last());
            else current = later.hasNext() ? later.next() : END;
            return piece;
        }
    }
}
