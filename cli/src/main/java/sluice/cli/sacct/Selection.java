package sluice.cli.sacct;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.api.Accounting;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.cli.command.Exit;
import sluice.model.array.IndexSet;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.step.Step;
import sluice.model.time.TimeLimit;

/** Finds the jobs and steps that sacct's options select. The store narrows by what it has indexed, and this does the rest. */
final class Selection {
    private final Cluster cluster;
    private final Settings settings;
    private final Window window;
    private final Map<JobId, List<JobRef>> refsById;
    private final Set<Integer> uids;
    private final Set<Integer> gids;

    Selection(Cluster cluster, Settings settings, Window window) {
        this.cluster = cluster;
        this.settings = settings;
        this.window = window;
        List<JobRef> refs =
                Boolean.TRUE.equals(settings.wholeHetJob) ? withSiblings(cluster, settings.jobs) : settings.jobs;
        refsById = refs.stream().collect(Collectors.groupingBy(JobRef::id));
        uids = uids(cluster, settings);
        gids = settings.groups.stream()
                .map(group -> cluster.users().gid(group).orElseThrow(() -> Exit.error(1, "Invalid group id: " + group)))
                .collect(Collectors.toSet());
    }

    private static List<JobRef> withSiblings(Cluster cluster, List<JobRef> refs) {
        if (refs.isEmpty()) return refs;
        Stream<JobRef> leaders = cluster.find(refs).stream()
                .map(JobView::job)
                .filter(job -> job.het() != null)
                .map(job -> JobRef.of(job.family()));
        return Stream.concat(refs.stream(), leaders).toList();
    }

    private static Set<Integer> uids(Cluster cluster, Settings settings) {
        if (settings.allUsers) return Set.of();
        int own = cluster.caller().user().uid();
        if (settings.users.isEmpty()) return own == 0 || !settings.jobs.isEmpty() ? Set.of() : Set.of(own);
        return settings.users.stream()
                .map(name -> cluster.users()
                        .user(name)
                        .orElseThrow(() -> Exit.error(1, "Invalid user id: " + name))
                        .uid())
                .collect(Collectors.toSet());
    }

    /** By id, an array's tasks by index. */
    void forEach(Consumer<JobRecord> reader) {
        if (!coversThisCluster()) return;
        cluster.history(filter(), record -> {
            if (selects(record.view())) deliver(record, reader);
        });
    }

    private boolean coversThisCluster() {
        return settings.allClusters
                || settings.clusters.isEmpty()
                || settings.clusters.stream()
                        .anyMatch(name -> name.equalsIgnoreCase("all")
                                || name.equals("-1")
                                || name.equalsIgnoreCase(cluster.config().name()));
    }

    private HistoryFilter filter() {
        return new HistoryFilter(
                refsById.values().stream().flatMap(List::stream).toList(),
                uids,
                settings.names,
                window.from(),
                window.to(),
                settings.duplicates || settings.states.contains(JobState.REQUEUED),
                settings.withSteps,
                null);
    }

    private boolean selects(JobView view) {
        Job job = view.job();
        return inWindow(job)
                && (refsById.isEmpty() || !refsTo(job).isEmpty())
                && (gids.isEmpty() || gids.contains(job.owner().gid()))
                && ranOnChosenNode(job.nodes())
                && hasChosenLimit(job.spec().timing().limit())
                && settings.tests.values().stream().allMatch(test -> test.test(view));
    }

    /** A job that is not yet eligible is listed only for whoever names it. */
    private boolean inWindow(Job job) {
        if (!settings.states.isEmpty()) return settings.states.stream().anyMatch(state -> window.sawIn(state, job));
        return window.overlaps(refsById.isEmpty() ? job.eligible() : job.submitted(), Accounting.ended(job));
    }

    private boolean ranOnChosenNode(List<String> nodes) {
        return settings.nodes.isEmpty() || nodes.stream().anyMatch(settings.nodes::contains);
    }

    private boolean hasChosenLimit(TimeLimit limit) {
        TimeLimit least = settings.leastLimit;
        if (least == null) return true;
        return limit.compareTo(least) >= 0
                && limit.compareTo(Objects.requireNonNullElse(settings.mostLimit, least)) <= 0;
    }

    private List<JobRef> refsTo(Job job) {
        boolean leaderAlone = job.het() != null && Boolean.FALSE.equals(settings.wholeHetJob);
        return Stream.of(job.id(), job.family())
                .distinct()
                .flatMap(id -> refsById.getOrDefault(id, List.of()).stream())
                .filter(ref -> ref.matches(job))
                .filter(ref ->
                        !leaderAlone || ref.hetOffset() != null || ref.id().equals(job.id()))
                .toList();
    }

    private void deliver(JobRecord record, Consumer<JobRecord> reader) {
        Job job = record.view().job();
        ArrayPart array = job.array();
        if (array == null || !array.folded()) {
            reader.accept(record);
            return;
        }
        IndexSet tasks = chosenTasks(job, array);
        if (settings.unfoldArrays || (tasks.size() == 1 && !tasks.equals(array.indices()))) {
            tasks.stream()
                    .forEach(task -> reader.accept(standingFor(
                            record, array.withIndices(IndexSet.of(task)).withFolded(false))));
        } else {
            reader.accept(standingFor(record, array.withIndices(tasks)));
        }
    }

    private IndexSet chosenTasks(Job job, ArrayPart array) {
        return refsTo(job).stream()
                .map(ref -> Objects.requireNonNullElse(ref.tasks(), array.indices()))
                .reduce(IndexSet::union)
                .map(array.indices()::intersect)
                .orElse(array.indices());
    }

    private static JobRecord standingFor(JobRecord record, ArrayPart part) {
        JobView view = record.view();
        return new JobRecord(
                new JobView(
                        view.job().withArray(part),
                        view.reason(),
                        view.priority(),
                        view.expectedStart(),
                        view.plannedNodes()),
                record.steps());
    }

    /** False if only steps of it were named. */
    boolean showsJobRow(Job job) {
        return !settings.withSteps || refsById.isEmpty() || refsTo(job).stream().anyMatch(ref -> ref.step() == null);
    }

    List<Step> steps(JobRecord record) {
        List<JobRef> refs = refsTo(record.view().job());
        return record.steps().stream()
                .filter(step -> refs.isEmpty()
                        || refs.stream()
                                .anyMatch(ref ->
                                        ref.step() == null || step.key().step().equals(ref.step())))
                .filter(step ->
                        window.overlaps(step.started(), Accounting.ended(step)) && ranOnChosenNode(step.nodes()))
                .toList();
    }
}
