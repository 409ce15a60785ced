package sluice.model.feed;

import java.time.Instant;
import java.util.List;

/** Changes of one commit, numbered without gaps up to {@code last}. An empty one only says how far the numbers have come. */
public record Bulletin(long last, Instant at, List<Change> changes) {
    /** A larger commit has several. */
    public static final int MAX_CHANGES = 500;

    /** The number before that of its first change. */
    public long before() {
        return last - changes.size();
    }
}
