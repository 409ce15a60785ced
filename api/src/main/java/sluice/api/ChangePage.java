package sluice.api;

import java.time.Instant;
import java.util.List;
import sluice.model.feed.Change;

/**
 * A stretch of the feed, less what PrivateData hides from the caller.
 *
 * @param upTo the number after which to go on
 * @param missed the changes that were asked for are not kept, or the number is none of this cluster's. The page is then
 *     empty, and the reader must read the state again
 * @param more the feed was already beyond {@code upTo}
 */
public record ChangePage(List<Item> items, long upTo, boolean missed, boolean more) {
    public record Item(long number, Instant at, Change change) {}
}
