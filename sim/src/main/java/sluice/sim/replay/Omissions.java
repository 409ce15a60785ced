package sluice.sim.replay;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts the jobs that were left out, by reason. */
public final class Omissions {
    /** Refusals quote a job's own numbers, so there could be a reason for every job. */
    private static final int MAX_REASONS = 12;

    private final Map<String, Integer> counts = new LinkedHashMap<>();

    public record Omission(String reason, int jobs) {}

    public void add(String reason) {
        boolean room = counts.size() < MAX_REASONS || counts.containsKey(reason);
        counts.merge(room ? reason : "other reasons", 1, Integer::sum);
    }

    public List<Omission> list() {
        return counts.entrySet().stream()
                .map(each -> new Omission(each.getKey(), each.getValue()))
                .toList();
    }

    public static int total(List<Omission> omissions) {
        return omissions.stream().mapToInt(Omission::jobs).sum();
    }
}
