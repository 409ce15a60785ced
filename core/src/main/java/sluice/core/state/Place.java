package sluice.core.state;

import sluice.core.priority.Ranks;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;

/**
 * A job's place in the queue. Jobs that name a reservation go first; then it is by the partitions' tier, by priority, and
 * by seniority.
 */
public record Place(Line line, Job job, long priority, long seniority, int index) implements Comparable<Place> {
    /** Where the job stands, or would if it were ready. */
    public static Place of(Job job, Snapshot cluster, Ranks ranks) {
        return unranked(new Line(job, cluster), job, cluster).ranked(ranks);
    }

    /** Good only for comparing with others of its line. */
    static Place unranked(Line line, Job job, Snapshot cluster) {
        ArrayPart array = job.array();
        int index = array == null ? 0 : array.indices().first();
        return new Place(line, job, 0, Ranks.seniority(job, cluster.config()), index);
    }

    Place ranked(Ranks ranks) {
        return new Place(line, job, ranks.priority(job), seniority, index);
    }

    /** Much cheaper than finding the job's place. False if it takes more than this to tell. */
    public boolean isSurelyAheadOf(Job other, Snapshot cluster, Ranks ranks) {
        long precedence = Line.precedenceOf(other, cluster);
        if (line.precedence() != precedence) return line.precedence() > precedence;
        long theirs = ranks.priority(other);
        return priority != theirs ? priority > theirs : seniority < Ranks.seniority(other, cluster.config());
    }

    public boolean isAheadOf(Place other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(Place other) {
        if (line.precedence() != other.line.precedence())
            return Long.compare(other.line.precedence(), line.precedence());
        return priority != other.priority ? Long.compare(other.priority, priority) : compareInLine(other);
    }

    int compareInLine(Place other) {
        if (seniority != other.seniority) return Long.compare(seniority, other.seniority);
        int byFamily = job.family().compareTo(other.job.family());
        if (byFamily != 0) return byFamily;
        return index != other.index
                ? Integer.compare(index, other.index)
                : job.id().compareTo(other.job.id());
    }
}
