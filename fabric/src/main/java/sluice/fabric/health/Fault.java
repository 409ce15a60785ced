package sluice.fabric.health;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.model.fabric.Link;

/**
 * One thing that is wrong with a link.
 *
 * @param port for errors, the end that counted them; otherwise a switch's
 * @param peer null if it is not known
 */
public record Fault(Kind kind, Link.End port, Link.@Nullable End peer, String detail, Map<Counter, Long> counters) {
    public enum Kind {
        DOWN,
        /** It has a link, and what is at the other end does not answer. */
        SILENT,
        /** It leads elsewhere than expected. */
        MOVED,
        /** The subnet manager has not brought it up, as it has others. */
        INACTIVE,
        NARROW,
        SLOW,
        ERRORS,
        /** No fault, but told like one: a port that shows no sign of having had a link. */
        EMPTY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Fault(Kind kind, Link.End port, Link.@Nullable End peer, String detail) {
        this(kind, port, peer, detail, Map.of());
    }
}
