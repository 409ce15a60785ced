package sluice.web.events;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.text.Excerpt;
import sluice.web.jobs.JobJson;
import sluice.web.route.Described;
import sluice.web.route.Problem;
import sluice.web.route.Query;

/** Where some jobs stand. */
record States(
        @Described("The states show every change up to this, and perhaps later ones.")
        long sequence,

        @Described("By the ids that were asked for. One that names no job is left out.")
        Map<String, StateJson> jobs) {

    record StateJson(
            String displayId,
            long uid,

            @Described("It is all of an array or a heterogeneous job.")
            boolean whole,

            JobState state,
            int restarts,
            JobJson.@Nullable Exit exit,
            boolean ended) {}

    static States of(Cluster cluster, Query query) {
        Map<String, JobRef> asked = new LinkedHashMap<>();
        query.list("id", text -> Map.entry(text, ref(text))).forEach(id -> asked.put(id.getKey(), id.getValue()));
        if (asked.isEmpty()) throw Problem.bad("id", "Name at least one job, as in ?id=12.");
        List<JobRef> refs = asked.values().stream().distinct().toList();
        Map<JobRef, Tally> tallies = new HashMap<>();
        long sequence = cluster.lastChange();
        // History alone could show an attempt's end without the requeue that came with it.
        tally(refs, tallies, take -> cluster.live(refs).forEach(view -> take.accept(view.job())));
        List<JobRef> open = refs.stream()
                .filter(ref -> !tallies.containsKey(ref) || tallies.get(ref).needsEndedRecords())
                .toList();
        if (!open.isEmpty()) {
            HistoryFilter filter = HistoryFilter.ALL.withJobs(open);
            tally(
                    open,
                    tallies,
                    take -> cluster.history(
                            filter, record -> take.accept(record.view().job())));
        }
        Map<String, StateJson> jobs = new LinkedHashMap<>();
        asked.forEach((text, ref) -> {
            Tally tally = tallies.get(ref);
            if (tally != null) tally.state().ifPresent(state -> jobs.put(text, state));
        });
        return new States(sequence, jobs);
    }

    private static void tally(List<JobRef> refs, Map<JobRef, Tally> tallies, Consumer<Consumer<Job>> source) {
        Map<JobId, List<JobRef>> byId = refs.stream().collect(Collectors.groupingBy(JobRef::id));
        source.accept(job -> Stream.of(job.id(), job.family())
                .distinct()
                .flatMap(id -> byId.getOrDefault(id, List.of()).stream())
                .filter(ref -> ref.matches(job))
                .forEach(ref ->
                        tallies.computeIfAbsent(ref, _ -> new Tally(ref, job)).add(job)));
    }

    private static JobRef ref(String text) {
        JobRef ref = JobRef.parse(text);
        if (ref.step() == null && (ref.tasks() == null || ref.tasks().size() == 1)) return ref;
        throw Problem.bad("id", Excerpt.of(text) + " is not one job. Write it as 12, 12_3 or 12+1.");
    }
}
