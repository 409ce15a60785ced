package sluice.web.jobs;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import sluice.api.JobView;
import sluice.api.batch.BatchReader;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Job;
import sluice.model.job.Origin;
import sluice.model.refusal.Refused;
import sluice.web.route.Call;
import sluice.web.route.Problem;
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
        Submission submission = call.body(Submission.class);
        BatchReader.Draft draft = submissions.draft(call.cluster(), submission);
        Reply.Submitted reply;
        try {
            reply = call.cluster().execute(call.key(), draft.command());
        } catch (Refused refused) {
            throw Submissions.refused(submission, refused.refusal());
        }
        if (call.isRepeatable())
            call.cluster().job(reply.id()).map(JobView::job).ifPresent(job -> checkSame(job, draft.command()));
        call.http().header("Location", "/api/v1/jobs/" + reply.id());
        return new Submitted(
                reply.id().value(),
                Stream.of(draft.warnings(), reply.warnings(), reply.hints())
                        .flatMap(List::stream)
                        .toList());
    }

    /** To answer another job with the first one's id would lose it in silence. A retry may come with new variables. */
    private static void checkSame(Job job, Command.Submit asked) {
        Blob script = Objects.requireNonNull(asked.script());
        Origin first = job.spec().origin();
        Origin again = asked.components().getFirst().spec().origin();
        if (script.id().equals(job.script())
                && first.commandLine().equals(again.commandLine())
                && first.directory().equals(again.directory())) return;
        throw new Problem(
                422,
                "KEY_REUSED",
                Call.IDEMPOTENCY_KEY,
                "This key has made job " + job.family() + ", which is another. Give each job a key of its own.");
    }
}
