package sluice.web.events;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.api.Users;
import sluice.model.array.IndexSet;
import sluice.model.feed.Change;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.text.Excerpt;
import sluice.web.jobs.QueryRoutes;
import sluice.web.route.Problem;
import sluice.web.route.Query;

/** The changes that a reader has asked for. An empty filter selects all, and one on jobs leaves nodes out unless they are named. */
record Interest(boolean jobs, boolean nodes, Map<JobId, List<JobRef>> refs, Set<Integer> uids, Set<JobState> states) {
    static Interest of(Query query, Users users) {
        List<String> types = query.list("type", type -> {
            if (type.equals("job") || type.equals("node")) return type;
            throw Problem.bad("type", "type must be job or node, not " + Excerpt.of(type) + ".");
        });
        List<JobRef> refs = query.list("job", JobRef::parse);
        List<Integer> uids = query.list("user", name -> uid(users, name));
        List<JobState> states = query.list("state", QueryRoutes::state);
        boolean unfiltered = refs.isEmpty() && uids.isEmpty() && states.isEmpty();
        return new Interest(
                types.isEmpty() || types.contains("job"),
                types.isEmpty() ? unfiltered : types.contains("node"),
                refs.stream().collect(Collectors.groupingBy(JobRef::id)),
                Set.copyOf(uids),
                Set.copyOf(states));
    }

    boolean covers(Change change) {
        if (!(change instanceof Change.OfJob job)) return nodes;
        return jobs
                && (uids.isEmpty() || uids.contains(job.uid()))
                && (states.isEmpty() || states.contains(job.state()))
                && (refs.isEmpty() || names(job));
    }

    private boolean names(Change.OfJob job) {
        JobRef part = job.ref();
        return refs.getOrDefault(job.id(), List.of()).contains(JobRef.of(job.id()))
                || refs.getOrDefault(part.id(), List.of()).stream().anyMatch(ref -> includes(ref, part));
    }

    private static boolean includes(JobRef wanted, JobRef part) {
        IndexSet tasks = wanted.tasks();
        Integer offset = wanted.hetOffset();
        if (tasks != null) return part.tasks() != null && part.tasks().overlaps(tasks);
        return offset == null || offset.equals(part.hetOffset());
    }

    /** A job can outlive its owner's account, so a number is not looked up. */
    private static int uid(Users users, String name) {
        try {
            return Integer.parseUnsignedInt(name);
        } catch (NumberFormatException notANumber) {
            return QueryRoutes.uid(users, name);
        }
    }
}
