package sluice.web.graphs;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.model.command.GraphJob;
import sluice.model.command.Reply;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.web.jobs.Submissions;
import sluice.web.route.Call;
import sluice.web.route.Described;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Queues all of a graph's jobs in one commit, and answers once that is durable. */
public final class GraphRoutes implements RouteGroup {
    private static final int MAX_WARNINGS = 100;

    private final Submissions submissions;

    record GraphSubmitted(
            @Described("Each job's id, by its key.") Map<String, Integer> ids, List<String> warnings) {}

    public GraphRoutes(Submissions submissions) {
        this.submissions = submissions;
    }

    @Override
    public List<Route> routes() {
        return List.of(Route.post("/api/v1/graphs", "Submit jobs that depend on each other, all or none")
                .accepts(GraphJson.class)
                .status(201)
                .replies(GraphSubmitted.class, this::submit));
    }

    private GraphSubmitted submit(Call call) throws IOException {
        GraphJson graph = call.body(GraphJson.class);
        var draft = new GraphDraft(submissions, SteadyConfig.of(call.cluster()), graph);
        List<GraphJob> jobs = draft.command().jobs();
        Reply.GraphSubmitted reply;
        try {
            reply = call.cluster().execute(call.key(), draft.command());
        } catch (Refused refused) {
            throw blame(graph, refused.refusal());
        }
        checkSame(jobs, reply);
        var ids = new LinkedHashMap<String, Integer>();
        for (int i = 0; i < jobs.size(); i++)
            ids.put(jobs.get(i).key(), reply.ids().get(i).value());
        return new GraphSubmitted(
                ids,
                Stream.concat(draft.warnings(), reply.warnings().stream())
                        .limit(MAX_WARNINGS)
                        .toList());
    }

    /** The core begins what it says of one job with that job's key. */
    private static Problem blame(GraphJson graph, Refusal refusal) {
        for (int i = 0; i < graph.jobs().size(); i++) {
            GraphJson.GraphJobJson member = graph.jobs().get(i);
            String quoted = Excerpt.of(member.key());
            if (refusal.cause().startsWith(quoted + ": "))
                return Submissions.refused(member.job(), refusal).within("jobs[" + i + "].job");
            if (refusal.cause().startsWith(quoted + " ")) return Problem.of(refusal, "jobs[" + i + "].dependencies");
        }
        boolean ours = refusal.code() == Code.UNREACHABLE || refusal.code() == Code.STORE_FAILED;
        return Problem.of(refusal, ours ? null : "jobs");
    }

    /** To answer another graph with the first one's ids would lose it in silence. */
    private static void checkSame(List<GraphJob> asked, Reply.GraphSubmitted made) {
        if (asked.size() == made.ids().size() && GraphJob.fingerprint(asked) == made.fingerprint()) return;
        throw new Problem(
                422,
                "KEY_REUSED",
                Call.IDEMPOTENCY_KEY,
                "This key has made another graph, from job " + made.ids().getFirst()
                        + " on. Give each a key of its own.");
    }
}
