package sluice.web.jobs;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.api.batch.BadPart;
import sluice.api.batch.BatchReader;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Job;
import sluice.model.job.Origin;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.model.user.User;
import sluice.web.route.Call;
import sluice.web.route.Problem;

/** Makes a job of a {@link Submission}, by sbatch's rules. */
public final class Submissions {
    private final BatchReader reader;
    private final Function<User, String> homes;

    public Submissions(BatchReader reader, Function<User, String> homes) {
        this.reader = reader;
        this.homes = homes;
    }

    /** Returns once the job is durable. Its hints are among the warnings. */
    public Reply.Submitted submit(Call call, Submission submission) {
        return submit(call, submission, draft(call.cluster(), submission));
    }

    /** The same, for one that has been drafted. */
    public static Reply.Submitted submit(Call call, Submission submission, BatchReader.Draft draft) {
        Reply.Submitted reply;
        try {
            reply = call.cluster().execute(call.key(), draft.command());
        } catch (Refused refused) {
            throw refused(submission, refused.refusal());
        }
        if (call.isRepeatable())
            call.cluster().job(reply.id()).map(JobView::job).ifPresent(job -> checkSame(job, draft.command()));
        return new Reply.Submitted(
                reply.id(),
                Stream.of(draft.warnings(), reply.warnings(), reply.hints())
                        .flatMap(List::stream)
                        .toList());
    }

    /** Throws a {@link Problem} that names the field. */
    public BatchReader.Draft draft(Cluster cluster, Submission submission) {
        List<String> arguments = Objects.requireNonNullElse(submission.arguments(), List.of());
        Map<String, Object> options = Objects.requireNonNullElse(submission.options(), Map.of());
        String directory = Objects.requireNonNullElseGet(
                submission.directory(), () -> homes.apply(cluster.caller().user()));
        if (!directory.startsWith("/")) throw Problem.bad("directory", "The directory must be an absolute path.");
        checkText("directory", directory);
        for (int i = 0; i < arguments.size(); i++) checkText("arguments[" + i + "]", arguments.get(i));
        options.forEach((name, value) -> checkText("options." + name, value.toString()));
        if (submission.environment() != null) submission.environment().forEach(Submissions::checkVariable);
        try {
            return reader.read(
                    cluster,
                    new BatchReader.Order(
                            submission.script(), arguments, directory, submission.environment(), options));
        } catch (BadPart bad) {
            throw bad.part() == null ? refused(submission, bad.refusal()) : Problem.of(bad.refusal(), bad.part());
        }
    }

    /** For a job that was turned down as a whole, as by the cluster. */
    public static Problem refused(Submission submission, Refusal refusal) {
        return Problem.of(refusal, Suspects.field(submission, refusal));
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

    private static void checkVariable(String name, String value) {
        String field = "environment." + name;
        if (name.isEmpty() || name.contains("=")) throw Problem.bad(field, "A variable needs a name, without = in it.");
        checkText(field, name + "=" + value);
    }

    /** A command line could not have held anything else, so nothing further on expects it. */
    private static void checkText(String field, String text) {
        if (text.indexOf('\0') >= 0) throw Problem.bad(field, "It holds a NUL, which Linux cannot pass to a job.");
        if (!Text.decode(Text.encode(text)).equals(text)) throw Problem.bad(field, "It is not valid Unicode.");
    }
}
