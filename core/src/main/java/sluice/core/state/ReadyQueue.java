package sluice.core.state;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Partition;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Timing;
import sluice.model.resource.Resources;

/**
 * The jobs that wait only for room, in classes of the same shape. Within a pass room only shrinks, so when a class's
 * first job does not fit, none of the class does: a pass looks at the first jobs alone.
 */
public final class ReadyQueue {
    private final Map<Shape, NavigableSet<Place>> classes = new HashMap<>();
    private final NavigableSet<Place> firsts = new TreeSet<>(Place.ORDER);

    /**
     * All that decides whether a job fits.
     *
     * @param tie sets it apart from like jobs, where the rest of its array or heterogeneous job has a say too
     */
    public record Shape(
            List<String> partitions,
            Resources resources,
            Timing timing,
            int uid,
            @Nullable JobId tie) {
        public static Shape of(Job job) {
            JobSpec spec = job.spec();
            ArrayPart array = job.array();
            JobId tie = job.het() != null ? job.id() : array != null && array.throttle() > 0 ? array.id() : null;
            Timing timing = spec.timing().withBegin(null).withWarning(null);
            return new Shape(
                    spec.partitions(), spec.resources(), timing, job.owner().uid(), tie);
        }
    }

    /** A job's place in line: by its partitions' tier, then by its nice value, then by arrival. */
    public record Place(int tier, int nice, int family, int index, JobId job) {
        public static final Comparator<Place> ORDER = Comparator.<Place>comparingInt(place -> -place.tier)
                .thenComparingInt(Place::nice)
                .thenComparingInt(Place::family)
                .thenComparingInt(Place::index)
                .thenComparing(Place::job);

        static Place of(Job job, Snapshot cluster) {
            int tier = 0;
            for (String name : job.spec().partitions()) {
                Partition partition = cluster.partition(name);
                if (partition != null) tier = Math.max(tier, partition.priorityTier());
            }
            ArrayPart array = job.array();
            return new Place(
                    tier,
                    job.spec().nice(),
                    job.family().value(),
                    array == null ? 0 : array.indices().first(),
                    job.id());
        }
    }

    /** The first job of the next class after {@code place}, or of the first class if that is null. */
    public @Nullable Place after(@Nullable Place place) {
        return place != null ? firsts.higher(place) : firsts.isEmpty() ? null : firsts.first();
    }

    void add(Job job, Snapshot cluster) {
        NavigableSet<Place> members = classes.computeIfAbsent(Shape.of(job), _ -> new TreeSet<>(Place.ORDER));
        if (!members.isEmpty()) firsts.remove(members.first());
        members.add(Place.of(job, cluster));
        firsts.add(members.first());
    }

    /** Whether it was there. */
    boolean remove(Job job, Snapshot cluster) {
        Shape shape = Shape.of(job);
        Place place = Place.of(job, cluster);
        NavigableSet<Place> members = classes.get(shape);
        if (members == null || !members.remove(place)) return false;
        firsts.remove(place);
        if (members.isEmpty()) classes.remove(shape);
        else firsts.add(members.first());
        return true;
    }

    void clear() {
        classes.clear();
        firsts.clear();
    }
}
