package sluice.web.slurmrestd;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Predicate;
import sluice.api.JobView;
import sluice.api.Listings;
import sluice.api.NodeView;
import sluice.api.json.JsonDocument;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.signal.Signals;
import sluice.model.text.Excerpt;
import sluice.web.jobs.Submissions;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;
import tools.jackson.databind.JsonNode;

/** Answers with the documents that the commands print for --json, which is how Slurm's two are related too. */
public final class SlurmRoutes implements RouteGroup {
    private static final String PREFIX = "/slurm/v0.0.41/";
    private static final String JOB_ID = "job_id";
    private static final String FLAGS = "flags";
    private static final List<String> KILL_FLAGS =
            List.of("BATCH_JOB", "FULL_JOB", "FULL_STEPS_ONLY", "ARRAY_TASK", "HURRY", "NO_SIBLING_JOBS", "VERBOSE");

    private final Submissions submissions;
    private final String host;
    private final InstantSource clock;

    public SlurmRoutes(Submissions submissions, String host, InstantSource clock) {
        this.submissions = submissions;
        this.host = host;
        this.clock = clock;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get(PREFIX + "ping", "As in slurmrestd")
                        .sends(Route.JSON, call -> document(call).ping(host)),
                Route.get(PREFIX + "diag", "As in slurmrestd")
                        .sends(
                                Route.JSON,
                                call -> document(call).statistics(call.cluster().statistics())),
                Route.post(PREFIX + "job/submit", "As in slurmrestd")
                        .accepts(JsonNode.class)
                        .sends(Route.JSON, this::submit),
                listing("jobs", this::jobs),
                listing("job/{job_id}", this::job),
                Route.delete(PREFIX + "job/{job_id}", "As in slurmrestd")
                        .query("signal", "Send this, and do not cancel.")
                        .query(FLAGS, "BATCH_JOB and FULL_JOB are as scancel's --batch and --full.")
                        .sends(Route.JSON, this::cancel),
                listing("nodes", call -> document(call).nodes(call.cluster().nodes())),
                listing("node/{node_name}", this::node),
                listing("partitions", this::partitions),
                listing("partition/{partition_name}", this::partition));
    }

    private static Route listing(String path, Route.Handler handler) {
        return Route.get(PREFIX + path, "As in slurmrestd")
                .query("update_time", "Accepted. The answer is always whole.")
                .query(FLAGS, "ALL includes hidden partitions and their jobs.")
                .sends(Route.JSON, handler);
    }

    private void submit(Call call) throws IOException {
        Reply.Submitted reply = new SubmitRequest(call.body(JsonNode.class)).submit(call, submissions);
        document(call).submitted(reply.id(), reply.warnings());
    }

    private void jobs(Call call) throws IOException {
        Predicate<Job> shown = wantsHidden(call) ? _ -> true : Listings.visibleTo(call.cluster());
        document(call)
                .jobs(Listings.liveAndRecent(call.cluster()).stream()
                        .filter(view -> shown.test(view.job()))
                        .toList());
    }

    private void job(Call call) throws IOException {
        JobRef ref = target(call);
        List<JobView> found = call.cluster().find(List.of(ref));
        if (found.isEmpty()) throw missing(Code.INVALID_JOB_ID, JOB_ID, "job " + ref);
        document(call).jobs(found);
    }

    /** Clients cancel jobs that may just have ended, which is only a warning. */
    private void cancel(Call call) throws IOException {
        JobRef ref = target(call);
        List<String> flags = call.query().list(FLAGS, flag -> {
            if (KILL_FLAGS.contains(flag)) return flag;
            throw Problem.bad(FLAGS, "The flag " + Excerpt.of(flag) + " is not supported.");
        });
        int signal =
                call.query().list("signal", Signals::parse).stream().findFirst().orElse(0);
        Action action =
                Action.ofScancel(signal, flags.contains("BATCH_JOB"), flags.contains("FULL_JOB"), ref.step() != null);
        List<Refusal> refusals =
                call.cluster().execute(call.key(), new Command.Control(List.of(ref), action)).failures().stream()
                        .map(Reply.Failure::refusal)
                        .toList();
        for (Refusal refusal : refusals) if (refusal.code() != Code.ALREADY_DONE) throw Problem.of(refusal, JOB_ID);
        document(call).done(refusals.stream().map(Refusal::cause).toList());
    }

    private void node(Call call) throws IOException {
        String name = call.http().pathParam("node_name");
        List<NodeView> found = call.cluster().nodes().stream()
                .filter(node -> node.config().name().equals(name))
                .toList();
        if (found.isEmpty()) throw missing(Code.INVALID_NODE_NAME, "node_name", "node " + Excerpt.of(name));
        document(call).nodes(found);
    }

    private void partitions(Call call) throws IOException {
        boolean hiddenToo = wantsHidden(call) || call.cluster().caller().administrator();
        document(call).partitions(partitions(call, partition -> hiddenToo || !partition.hidden()));
    }

    private void partition(Call call) throws IOException {
        String name = call.http().pathParam("partition_name");
        List<Partition> found = partitions(call, partition -> partition.name().equals(name));
        if (found.isEmpty()) throw missing(Code.INVALID_PARTITION, "partition_name", "partition " + Excerpt.of(name));
        document(call).partitions(found);
    }

    private JsonDocument document(Call call) throws IOException {
        return new JsonDocument(call.http().res().getOutputStream(), call.cluster(), List.of(), clock.instant());
    }

    private static List<Partition> partitions(Call call, Predicate<Partition> wanted) {
        return call.cluster().config().partitions().stream().filter(wanted).toList();
    }

    private static boolean wantsHidden(Call call) {
        return call.query().list(FLAGS, flag -> flag).contains("ALL");
    }

    private static JobRef target(Call call) {
        try {
            return JobRef.parse(call.http().pathParam(JOB_ID));
        } catch (Refused malformed) {
            throw Problem.bad(JOB_ID, malformed.refusal().explanation());
        }
    }

    private static Problem missing(Code code, String field, String what) {
        return new Problem(404, code.name(), field, "There is no " + what + ".");
    }
}
