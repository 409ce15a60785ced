package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.account.Qos;

/**
 * What sets a job apart in line from others that ask for the same.
 *
 * @param priority fixed by an administrator; 0 if it is worked out
 * @param siteFactor added to a priority that is worked out
 * @param exemptions the flags of its QOS that lift a partition's limits, as they were when it was admitted
 * @param place given by {@code scontrol top}; null if it stands where it arrived
 */
@RecordBuilder
public record Standing(long priority, int siteFactor, Set<Qos.Flag> exemptions, Standing.@Nullable Place place)
        implements StandingBuilder.With {
    public static final Standing ORDINARY = new Standing(0, 0, Set.of(), null);

    /** The highest that Slurm has. */
    public static final long MAX_PRIORITY = 0xFFFF_FFFDL;

    /** The room between two jobs' turns, for those that {@code scontrol top} puts in between. */
    private static final long TURNS_PER_ID = 1L << 24;

    /** Its turn by arrival, and the moment from which its age counts. */
    public record Place(long turn, Instant since) {}

    /** Lowest first, for a job of this array or id. */
    public long turn(JobId family) {
        return place != null ? place.turn() : family.value() * TURNS_PER_ID;
    }

    /** Equal for jobs that differ only in their place. */
    public Standing kind() {
        return place == null ? this : withPlace(null);
    }
}
