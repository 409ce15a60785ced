package sluice.cli.squeue;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.JobView;
import sluice.cli.table.Viewing;
import sluice.model.account.Billing;
import sluice.model.array.IndexSet;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.HetPart;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.size.Memory;
import sluice.model.text.FilePaths;
import sluice.model.time.TimeLimit;

/**
 * A job as squeue and scontrol describe it. Each fact that the two share is worked out here.
 *
 * @param reason in words, as a row that stands for several records has all of their reasons
 * @param task the one task of a folded array that the row shows, or {@link #WHOLE_RECORD}; a row is this small because
 *     there may be a million of them
 */
public record JobRow(JobView view, String reason, int task, Viewing viewing) {
    static final int WHOLE_RECORD = -1;
    private static final Set<String> USUAL_OUTPUTS = Set.of("slurm-%j.out", "slurm-%A_%a.out");

    public static JobRow of(JobView view, Viewing viewing) {
        return new JobRow(view, view.reason().text(), WHOLE_RECORD, viewing);
    }

    /** The same row, about a changed copy of the job. */
    JobRow about(Job changed) {
        var copy = new JobView(changed, view.reason(), view.priority(), view.expectedStart(), view.plannedNodes());
        return new JobRow(copy, reason, task, viewing);
    }

    /** Of a folded array, just these tasks; any other row as it is. */
    public JobRow narrowedTo(IndexSet tasks, boolean stillFolded) {
        ArrayPart array = job().array();
        if (array == null || !array.folded()) return this;
        IndexSet kept = array.indices().intersect(tasks);
        return about(job().withArray(array.withIndices(kept).withFolded(stillFolded || kept.size() > 1)));
    }

    /** A row for each task of a folded array; of any other row, itself. */
    Stream<JobRow> unfolded() {
        ArrayPart array = job().array();
        if (array == null || !array.folded()) return Stream.of(this);
        return array.indices().stream().mapToObj(index -> new JobRow(view, reason, index, viewing));
    }

    public Job job() {
        return view.job();
    }

    public JobSpec spec() {
        return job().spec();
    }

    public Resources resources() {
        return spec().resources();
    }

    public String id() {
        ArrayPart array = job().array();
        if (array == null) return job().displayId();
        return array.id() + (isFolded(array) ? "_[" + tasks() + "]" : "_" + tasks());
    }

    /** Its index or indices in its array. */
    public String tasks() {
        ArrayPart array = job().array();
        if (array == null) return "N/A";
        return isFolded(array) ? viewing.taskList(array) : Integer.toString(placeInFamily());
    }

    private boolean isFolded(ArrayPart array) {
        return array.folded() && task == WHOLE_RECORD;
    }

    /** Its first index in its array, or its offset in its heterogeneous job. */
    int placeInFamily() {
        ArrayPart array = job().array();
        if (array != null) return task == WHOLE_RECORD ? array.indices().first() : task;
        HetPart het = job().het();
        return het == null ? 0 : het.offset();
    }

    /** The ids of all the components of its heterogeneous job. */
    public static String componentIds(HetPart het) {
        return het.leader() + "-" + (het.leader().value() + het.size() - 1);
    }

    /** When it started or is expected to. One that ended without running counts as having started then. */
    public @Nullable Instant start() {
        Run run = job().run();
        if (run != null) return run.started();
        Ending ending = job().ending();
        if (ending != null) return ending.at();
        if (view.expectedStart() != null) return view.expectedStart();
        Instant begin = spec().timing().begin();
        return begin != null && begin.isAfter(viewing.now()) ? begin : null;
    }

    /** When it ended, or when its time limit would end it. */
    public @Nullable Instant end() {
        Ending ending = job().ending();
        if (ending != null) return ending.at();
        if (job().run() != null) return job().latestEnd();
        Instant start = start();
        return start == null || limit().isUnlimited() ? null : start.plus(limit().duration());
    }

    /** Since when it has been able to start. */
    public @Nullable Instant accrueTime() {
        Instant eligible = job().eligible();
        return eligible == null || eligible.isAfter(viewing.now()) ? null : eligible;
    }

    /** The scheduler looks at a waiting job whenever anything changes, so the latest look that can be dated is this. */
    public Instant lastScheduled() {
        Run run = job().run();
        return run != null ? run.started() : Objects.requireNonNullElse(accrueTime(), job().submitted());
    }

    public TimeLimit limit() {
        return spec().timing().limit();
    }

    public Duration elapsed() {
        return job().elapsed(viewing.now());
    }

    public ExitStatus exit() {
        Ending ending = job().ending();
        return ending == null ? ExitStatus.SUCCESS : ending.exit();
    }

    public ExitStatus worstStepExit() {
        Run run = job().run();
        return run == null ? ExitStatus.SUCCESS : run.worstStep();
    }

    /** As {@code job().size().nodes()}, without working out the rest of a waiting job's size. */
    int nodeCount() {
        return job().run() == null ? job().leastNodes() : job().size().nodes();
    }

    public String nodeList() {
        return HostList.foldSorted(job().nodes());
    }

    /** Where its script runs, or its srun or salloc does. */
    public @Nullable String batchHost() {
        List<String> nodes = job().nodes();
        if (nodes.isEmpty()) return null;
        return job().batch() == null ? spec().origin().host() : nodes.getFirst();
    }

    public int cpusPerTask() {
        return Math.max(1, resources().cpusPerTask());
    }

    public long minCpusPerNode() {
        return Math.max(
                resources().minCpusPerNode(),
                (long) cpusPerTask() * Math.max(1, resources().tasksPerNode()));
    }

    /** What it asks for by the node or by the CPU; memory by the GPU is shown apart. */
    public long minMemoryMiB() {
        Memory memory = resources().memory();
        return memory == null || memory.scope() == Memory.Scope.GPU ? 0 : memory.mib();
    }

    public String tres(Totals totals) {
        return Billing.tres(job(), totals, viewing.config()).format(viewing.sizes());
    }

    public String sharing() {
        return switch (resources().sharing()) {
            case DEFAULT -> "OK";
            case OVERSUBSCRIBE -> "YES";
            case EXCLUSIVE -> "NO";
            case SAME_USER -> "USER";
        };
    }

    public @Nullable String dependency() {
        return job().dependency().isMet() ? null : job().dependency().describe();
    }

    public @Nullable String licences() {
        List<Licence> licences = resources().licences();
        return licences.isEmpty()
                ? null
                : licences.stream().map(Licence::toString).collect(Collectors.joining(","));
    }

    /** A batch job's script with its arguments. */
    public @Nullable String command() {
        if (job().spec().work() instanceof Work.Interactive interactive) return interactive.command();
        Work.Batch batch = job().batch();
        if (batch == null || batch.command() == null) return null;
        return batch.arguments().isEmpty()
                ? batch.command()
                : batch.command() + " " + String.join(" ", batch.arguments());
    }

    public @Nullable String input() {
        return file(Work.Batch::input);
    }

    public @Nullable String output() {
        return file(Work.Batch::output);
    }

    public @Nullable String error() {
        return file(batch -> Objects.requireNonNullElse(batch.error(), batch.output()));
    }

    private @Nullable String file(Function<Work.Batch, String> which) {
        Work.Batch batch = job().batch();
        if (batch == null) return null;
        String pattern = which.apply(batch);
        if (!viewing.expandPatterns() && !USUAL_OUTPUTS.contains(pattern)) {
            return FilePaths.resolve(spec().workDirectory(), pattern);
        }
        return (task == WHOLE_RECORD ? this : narrowedTo(IndexSet.of(task), false))
                .job()
                .batchFile(pattern);
    }

    /** A count that was not asked for is a star. */
    public static String orStar(int count) {
        return count == 0 ? "*" : Integer.toString(count);
    }
}
