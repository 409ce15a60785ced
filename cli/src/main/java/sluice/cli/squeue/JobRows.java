package sluice.cli.squeue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.array.IndexSet;
import sluice.model.config.Partition;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Turns job records into squeue's rows: folded or unfolded, and sorted. */
final class JobRows {
    /** Sorting the tasks of arrays needs them all in memory, which merely listing them does not. */
    private static final int MAX_SORTED_TASKS = 4_000_000;

    /** Among equals Slurm lists the newest job first, and an array's tasks in their order. */
    private static final Comparator<JobRow> NEWEST_FIRST = Comparator.<JobRow, JobId>comparing(
                    row -> row.job().family())
            .reversed()
            .thenComparingInt(row -> row.job().het() == null ? row.placeInFamily() : -row.placeInFamily());

    private final SqueueOptions options;
    private final Comparator<JobRow> order;

    JobRows(SqueueOptions options) {
        this.options = options;
        String keys = options.listing.sort().orElse(options.expectedStarts ? "S" : "P,t,-p");
        order = JobColumns.TABLE
                .order(keys, options.partitionRows ? Map.of("p", byTierThenPriority()) : Map.of())
                .thenComparing(NEWEST_FIRST);
    }

    private static Comparator<JobRow> byTierThenPriority() {
        return Comparator.comparingInt(JobRows::tier).thenComparing(JobColumns.TABLE.order("p", Map.of()));
    }

    private static int tier(JobRow row) {
        for (Partition partition : row.viewing().config().partitions()) {
            if (partition.name().equals(row.job().partition())) return partition.priorityTier();
        }
        return 0;
    }

    Stream<JobRow> of(List<JobRow> records) {
        List<JobRow> rows = options.taskRows ? records : withWaitingTasksFolded(records);
        if (options.partitionRows)
            rows = rows.stream().flatMap(this::inEachPartition).toList();
        if (!options.taskRows) return rows.stream().sorted(order);
        if (options.listing.sort().isEmpty()) return rows.stream().sorted(order).flatMap(JobRow::unfolded);
        if (rows.stream().mapToLong(row -> row.job().count()).sum() > MAX_SORTED_TASKS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "squeue sorts at most " + MAX_SORTED_TASKS + " rows.",
                    "Leave out --sort or --array, or choose fewer jobs.");
        }
        return rows.stream().flatMap(JobRow::unfolded).sorted(order);
    }

    private Stream<JobRow> inEachPartition(JobRow row) {
        if (row.job().state() != JobState.PENDING) return Stream.of(row);
        List<String> wanted = options.partitions;
        return row.spec().partitions().stream()
                .filter(name -> wanted == null || wanted.contains(name))
                .map(name -> row.about(row.job().withSpec(row.spec().withPartitions(List.of(name)))));
    }

    /** Tasks that were singled out but still wait go back into one row with the rest, if their partition is the same. */
    private static List<JobRow> withWaitingTasksFolded(List<JobRow> records) {
        record Fold(JobId array, String partition) {}
        var rows = new ArrayList<JobRow>();
        Map<Fold, List<JobRow>> folds = new HashMap<>();
        for (JobRow row : records) {
            Job job = row.job();
            if (job.array() == null || job.state() != JobState.PENDING) rows.add(row);
            else
                folds.computeIfAbsent(new Fold(job.family(), job.partition()), _ -> new ArrayList<>())
                        .add(row);
        }
        folds.values().forEach(parts -> rows.add(parts.size() == 1 ? parts.getFirst() : folded(parts)));
        return rows;
    }

    private static JobRow folded(List<JobRow> parts) {
        JobRow first = parts.getFirst();
        IndexSet tasks = IndexSet.of(parts.stream()
                .filter(row -> row.job().count() == 1)
                .mapToInt(JobRow::placeInFamily)
                .toArray());
        for (JobRow part : parts) {
            if (part.job().count() > 1)
                tasks = tasks.union(Objects.requireNonNull(part.job().array()).indices());
        }
        ArrayPart array =
                Objects.requireNonNull(first.job().array()).withIndices(tasks).withFolded(true);
        String reasons = parts.stream().map(JobRow::reason).distinct().collect(Collectors.joining(","));
        return new JobRow(
                first.about(first.job().withArray(array)).view(), reasons, JobRow.WHOLE_RECORD, first.viewing());
    }
}
