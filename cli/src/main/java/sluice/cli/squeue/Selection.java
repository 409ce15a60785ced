package sluice.cli.squeue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.api.Listings;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.model.array.IndexSet;
import sluice.model.config.NodeConfig;
import sluice.model.hostlist.HostList;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;
import sluice.model.step.Step;
import sluice.model.text.Text;

/** The jobs and steps that squeue's filters choose. It reads the cluster anew on each call. */
final class Selection {
    private static final Set<JobState> LIVE = EnumSet.of(
            JobState.PENDING, JobState.CONFIGURING, JobState.RUNNING, JobState.SUSPENDED, JobState.COMPLETING);

    private final Cluster cluster;
    private final Set<JobState> states;
    private final List<JobRef> jobs;
    private final Map<JobId, List<JobRef>> jobsById;
    private final List<JobRef> steps;
    private final List<Predicate<Job>> filters;
    private final @Nullable Set<String> nodes;

    Selection(Context context, SqueueOptions options) {
        cluster = context.cluster();
        states = Objects.requireNonNullElse(options.states, options.expectedStarts ? Set.of(JobState.PENDING) : LIVE);
        jobs = JobRef.splitList(Objects.requireNonNullElse(options.jobs, "")).stream()
                .map(Selection::jobRef)
                .toList();
        jobsById = jobs.stream().collect(Collectors.groupingBy(JobRef::id));
        steps = JobRef.splitList(Objects.requireNonNullElse(options.steps, "")).stream()
                .map(Selection::stepRef)
                .toList();
        nodes = options.nodes == null ? null : nodeNames(options.nodes);
        filters = new ArrayList<>(options.filters.values());
        int me = cluster.caller().user().uid();
        if (options.onlyMine) filters.add(job -> job.owner().uid() == me);
        else if (options.users != null) filters.add(ownedBy(context, options.users));
        if (options.onlyOthers) filters.add(job -> job.owner().uid() != me);
        if (nodes != null) filters.add(JobFilters.onNodes(nodes));
        if (options.partitions != null) filters.add(JobFilters.inPartitions(options.partitions));
        else if (jobs.isEmpty() && !options.listing.hiddenToo()) filters.add(Listings.visibleTo(cluster));
    }

    private static JobRef jobRef(String text) {
        return JobRefs.read(text)
                .orElseThrow(() -> Exit.error(1, "Invalid job id: " + text).explained(JobRefs.FORMS));
    }

    private static JobRef stepRef(String text) {
        return JobRefs.read(text)
                .filter(ref -> ref.step() != null)
                .orElseThrow(() -> Exit.error(1, "Invalid job_step id: " + text + (text.contains(".") ? "" : ".??"))
                        .explained("Write a step as 12.0, or use -s -j 12 for all of a job's steps."));
    }

    private Predicate<Job> ownedBy(Context context, String users) {
        Set<Integer> uids = new HashSet<>();
        for (String name : Text.split(users, ',')) {
            cluster.users()
                    .user(name)
                    .ifPresentOrElse(user -> uids.add(user.uid()), () -> context.error("Invalid user: " + name + "\n"));
        }
        return job -> uids.contains(job.owner().uid());
    }

    /** A name is a node's own, or else that of the host that some nodes run on. */
    private Set<String> nodeNames(String list) {
        Map<String, List<String>> meanings = new HashMap<>();
        List<NodeConfig> all = cluster.config().nodes();
        all.forEach(node -> meanings.computeIfAbsent(node.hostname(), _ -> new ArrayList<>())
                .add(node.name()));
        all.forEach(node -> meanings.put(node.name(), List.of(node.name())));
        meanings.putIfAbsent(
                "localhost",
                all.stream()
                        .filter(NodeConfig::isLoopback)
                        .map(NodeConfig::name)
                        .toList());
        Set<String> names = new HashSet<>();
        for (String name : HostList.expand(list)) {
            List<String> meant = meanings.get(name);
            if (meant == null) throw Exit.error(1, "Invalid node name " + name).explained("sinfo -N lists the nodes.");
            names.addAll(meant);
        }
        return names;
    }

    List<JobView> jobs() {
        List<JobView> candidates = candidates(!LIVE.containsAll(states));
        // Tools rely on this: a lone id that is unknown fails, while a list of them does not.
        if (candidates.isEmpty()
                && jobs.size() == 1
                && cluster.job(jobs.getFirst().id()).isEmpty()) {
            throw Exit.verbatim(1, "slurm_load_jobs error: " + Code.INVALID_JOB_ID.slurmWording())
                    .explained("No job has had the id " + jobs.getFirst().id() + ".");
        }
        return candidates.stream()
                .filter(view -> states.contains(view.job().state()) && admits(view.job()))
                .toList();
    }

    private List<JobView> candidates(boolean endedToo) {
        if (!jobs.isEmpty()) return endedToo ? cluster.find(jobs) : cluster.live(jobs);
        return endedToo ? Listings.liveAndRecent(cluster) : cluster.queue();
    }

    private boolean admits(Job job) {
        for (Predicate<Job> filter : filters) {
            if (!filter.test(job)) return false;
        }
        return true;
    }

    /** The row without the tasks that -j leaves out. */
    JobRow narrowed(JobRow row) {
        ArrayPart array = row.job().array();
        if (array == null || !array.folded() || jobs.isEmpty()) return row;
        IndexSet named = IndexSet.EMPTY;
        for (JobRef ref : jobsById.getOrDefault(array.id(), List.of())) {
            IndexSet tasks = ref.tasks();
            if (tasks == null) return row;
            named = named.union(tasks);
        }
        return named.isEmpty() ? row : row.narrowedTo(named, false);
    }

    List<JobRecord> steps() {
        List<JobView> candidates = jobs.isEmpty() && !steps.isEmpty() ? cluster.live(steps) : candidates(false);
        return JobFilters.withSteps(cluster, candidates.stream().filter(view -> admits(view.job())), this::admitsStep);
    }

    private boolean admitsStep(Job job, Step step) {
        if (nodes != null && Collections.disjoint(nodes, step.nodes())) return false;
        return steps.isEmpty()
                || steps.stream()
                        .anyMatch(ref -> ref.matches(job) && step.key().step().equals(ref.step()));
    }
}
