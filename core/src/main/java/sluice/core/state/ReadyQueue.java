package sluice.core.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.priority.Ranks;
import sluice.model.job.Job;

/**
 * The jobs that wait only for room or for a limit, in lines of the same shape. Within a pass room only shrinks, so when a
 * line's first job cannot start, none of the line can: a pass tries the first jobs alone, and only they are ranked.
 */
public final class ReadyQueue {
    /** More arrivals than this are not listed: a new pass is as good for them. */
    private static final int MAX_ARRIVALS = 1_024;

    private final Map<Shape, Line> lines = new HashMap<>();
    private final NavigableSet<Place> firsts = new TreeSet<>();
    private final Map<List<String>, Integer> linesByLane = new HashMap<>();
    private List<Place> arrivals = new ArrayList<>();
    private Ranks ranks = Ranks.ARRIVAL;
    private long changes;

    /** The line that ran out last. An array leaves it and comes back with each task, and a pass must find it there. */
    private Map.@Nullable Entry<Shape, Line> emptied;

    /** A queue apart from the state's, for a reader. */
    public static ReadyQueue of(Iterable<Job> jobs, Snapshot cluster, Ranks ranks) {
        var queue = new ReadyQueue();
        queue.ranks = ranks;
        jobs.forEach(job -> queue.add(job, cluster));
        return queue;
    }

    public boolean isEmpty() {
        return firsts.isEmpty();
    }

    public Ranks ranks() {
        return ranks;
    }

    /** What a job waits for: its partitions, or its reservation. */
    public static List<String> lane(Job job) {
        String reservation = job.spec().labels().reservation();
        return reservation == null ? job.spec().partitions() : List.of("", reservation);
    }

    /** How many different {@link #lane}s its jobs are in. */
    public int lanes() {
        return linesByLane.size();
    }

    /** An iterator is good for as long as this stands still. */
    public long changes() {
        return changes;
    }

    /** The lines' first jobs behind {@code place}, or all of them if that is null. */
    public Iterator<Place> firstsAfter(@Nullable Place place) {
        return (place == null ? firsts : firsts.tailSet(place, false)).iterator();
    }

    /** The next job of the same line. */
    public @Nullable Place behind(Place place) {
        Place next = place.line().behind(place);
        return next == null ? null : next.ranked(ranks);
    }

    /** The jobs that have joined the end of their lines since the last call. Others that were added are left out. */
    public List<Place> takeArrivals() {
        if (arrivals.isEmpty()) return List.of();
        List<Place> taken = arrivals;
        arrivals = new ArrayList<>();
        return taken;
    }

    /** Returns whether these are other ranks than it had. */
    @SuppressWarnings("ReferenceEquality") // Ranks that still hold are handed back as the same object.
    public boolean orderBy(Ranks newRanks) {
        if (newRanks == ranks) return false;
        ranks = newRanks;
        List<Place> old = List.copyOf(firsts);
        firsts.clear();
        old.forEach(place -> putFirst(place.line(), place));
        return true;
    }

    void add(Job job, Snapshot cluster) {
        Line line = lines.computeIfAbsent(
                Shape.of(job),
                shape -> emptied != null && emptied.getKey().equals(shape)
                        ? emptied.getValue()
                        : new Line(job, cluster));
        Place place = Place.unranked(line, job, cluster);
        Place first = line.first;
        if (first == null) {
            linesByLane.merge(lane(job), 1, Integer::sum);
            putFirst(line, place);
        } else if (place.compareInLine(first) < 0) {
            firsts.remove(first);
            line.others().add(first);
            putFirst(line, place);
        } else {
            line.others().add(place);
        }
        if (arrivals.size() < MAX_ARRIVALS && line.behind(place) == null)
            arrivals.add(first == null ? Objects.requireNonNull(line.first) : place.ranked(ranks));
    }

    /** Whether it was there. */
    boolean remove(Job job, Snapshot cluster) {
        Shape shape = Shape.of(job);
        Line line = lines.get(shape);
        if (line == null) return false;
        if (!line.startsWith(job)) return line.others().remove(Place.unranked(line, job, cluster));
        Place first = Objects.requireNonNull(line.first);
        firsts.remove(first);
        changes++;
        line.first = null;
        Place next = line.behind(first);
        if (next != null) {
            line.others().remove(next);
            putFirst(line, next);
        } else {
            lines.remove(shape);
            emptied = Map.entry(shape, line);
            linesByLane.computeIfPresent(lane(job), (_, count) -> count == 1 ? null : count - 1);
        }
        return true;
    }

    void clear() {
        lines.clear();
        emptied = null;
        firsts.clear();
        linesByLane.clear();
        changes++;
    }

    private void putFirst(Line line, Place place) {
        line.first = place.ranked(ranks);
        firsts.add(line.first);
        changes++;
    }
}
