package sluice.web.jobs;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.api.JobView;
import sluice.api.Users;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.text.Excerpt;
import sluice.model.time.TimeStyle;
import sluice.web.route.Call;
import sluice.web.route.Described;
import sluice.web.route.Problem;
import sluice.web.route.Query;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Reads jobs, live and ended alike: a page of them, or one in full. */
public final class QueryRoutes implements RouteGroup {
    private static final long USUAL_PAGE = 100;
    private static final long MAX_PAGE = 1000;

    private final InstantSource clock;

    record JobPage(
            List<JobJson> jobs,

            @Described("The next page's cursor; null on the last.") @Nullable
            String next) {}

    public QueryRoutes(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get("/api/v1/jobs", "A page of jobs, by id")
                        .query("id", "Ids, with commas between. An array's means all of it.")
                        .query("user", "Names or uids, with commas between.")
                        .query("state", "Slurm's states, with commas between.")
                        .query("partition", "Names, with commas between.")
                        .query("name", "A job's whole name. It may be repeated.")
                        .query("ended", Boolean.class, "false for the jobs that wait or run, true for the others.")
                        .query("since", Instant.class, "Leave out what ended before this.")
                        .query("until", Instant.class, "Leave out what was submitted after this.")
                        .query("order", "desc, the default, or asc.")
                        .query("limit", Long.class, "At most " + MAX_PAGE + "; by default " + USUAL_PAGE + ".")
                        .query("cursor", "The `next` of the page before.")
                        .replies(JobPage.class, this::page),
                Route.get("/api/v1/jobs/{id}", "One job, with its steps and usage, and why it waits or failed")
                        .query("zone", "For the times in `explanation`, as TZ takes it; by default the server's.")
                        .replies(
                                JobDetail.class,
                                call -> JobDetail.of(
                                        call.cluster(),
                                        Targets.record(call.cluster(), Targets.of(call)),
                                        clock.instant(),
                                        TimeStyle.of(call.query()
                                                .text("zone")
                                                .map(zone -> Map.of("TZ", zone))
                                                .orElse(Map.of())))));
    }

    private JobPage page(Call call) {
        Query query = call.query();
        int limit = query.number("limit", 1, MAX_PAGE).orElse(USUAL_PAGE).intValue();
        // One more shows whether there is another page.
        JobQuery wanted = new JobQuery(
                filter(query, call.cluster().users()),
                Set.copyOf(query.list("state", QueryRoutes::state)),
                Set.copyOf(query.list("partition", name -> name)),
                query.flag("ended").orElse(null),
                query.choice("order", "desc", "asc").orElse("desc").equals("desc"),
                query.number("cursor", 0, Integer.MAX_VALUE)
                        .map(id -> new JobId(id.intValue()))
                        .orElse(null),
                limit + 1);
        List<JobView> found = call.cluster().page(wanted);
        Instant now = clock.instant();
        List<JobJson> jobs =
                found.stream().limit(limit).map(view -> JobJson.of(view, now)).toList();
        return new JobPage(
                jobs, found.size() > limit ? Integer.toString(jobs.getLast().id()) : null);
    }

    private static HistoryFilter filter(Query query, Users users) {
        return HistoryFilter.ALL
                .withJobs(query.list("id", JobRef::parse))
                .withUids(Set.copyOf(query.list("user", name -> uid(users, name))))
                .withNames(Set.copyOf(query.all("name")))
                .withFrom(query.time("since").orElse(null))
                .withTo(query.time("until").orElse(null));
    }

    public static int uid(Users users, String name) {
        return users.user(name)
                .orElseThrow(() -> Problem.bad("user", "There is no user " + Excerpt.of(name) + "."))
                .uid();
    }

    public static JobState state(String name) {
        return JobState.named(name)
                .orElseThrow(() -> Problem.bad(
                        "state", Excerpt.of(name) + " is not a state, such as PENDING, RUNNING, COMPLETED or FAILED."));
    }
}
