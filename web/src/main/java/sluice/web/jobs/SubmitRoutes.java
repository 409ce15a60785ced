package sluice.web.jobs;

import java.util.List;
import sluice.model.command.Reply;
import sluice.web.route.Call;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Queues a batch job, and answers once it is durable. */
public final class SubmitRoutes implements RouteGroup {
    private final Submissions submissions;

    record Submitted(int id, List<String> warnings) {}

    public SubmitRoutes(Submissions submissions) {
        this.submissions = submissions;
    }

    @Override
    public List<Route> routes() {
        return List.of(Route.post("/api/v1/jobs", "Submit a batch job")
                .accepts(Submission.class)
                .status(201)
                .replies(Submitted.class, this::submit));
    }

    private Submitted submit(Call call) {
        Reply.Submitted reply = submissions.submit(call, call.body(Submission.class));
        call.http().header("Location", "/api/v1/jobs/" + reply.id());
        return new Submitted(reply.id().value(), reply.warnings());
    }
}
