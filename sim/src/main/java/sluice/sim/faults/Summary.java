package sluice.sim.faults;

import java.util.EnumMap;
import java.util.Map;

/**
 * How much happened in one schedule or several.
 *
 * @param fingerprint a hash of every change of a job, which tells one run from another
 */
public record Summary(Map<Happening, Long> counts, long fingerprint) {
    public static final Summary NONE = new Summary(Map.of(), 0);

    public long count(Happening happening) {
        return counts.getOrDefault(happening, 0L);
    }

    public Summary plus(Summary other) {
        var sums = new EnumMap<Happening, Long>(Happening.class);
        for (Happening each : Happening.values()) sums.put(each, count(each) + other.count(each));
        return new Summary(sums, fingerprint + other.fingerprint);
    }
}
