package sluice.model.step;

import java.util.List;
import java.util.stream.Stream;

/** A running step at one moment: what it has used so far, and its processes, each by its id on its own node. */
public record Reading(Usage usage, List<Integer> pids) {
    public static final Reading NONE = new Reading(Usage.NONE, List.of());

    public Reading plus(Reading other) {
        return new Reading(
                usage.plus(other.usage),
                Stream.concat(pids.stream(), other.pids.stream()).toList());
    }
}
