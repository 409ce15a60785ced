package sluice.web.graphs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.batch.BatchReader;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.command.Command;
import sluice.model.command.GraphJob;
import sluice.model.dependency.Condition;
import sluice.model.refusal.Code;
import sluice.model.text.Excerpt;
import sluice.web.jobs.Submission;
import sluice.web.jobs.Submissions;
import sluice.web.route.Problem;

/** The command for a graph, each of whose jobs is read as a single submission is. A {@link Problem} names the field. */
final class GraphDraft {
    /** Of different scripts and environments: what one call between machines can carry. */
    private static final long MAX_CONTENT_BYTES = 48L << 20;

    /** With repeats. A shared environment is read again for each job, so a small request could be much work. */
    private static final long MAX_READ_BYTES = 512L << 20;

    private static final Pattern KEY = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");
    private static final String UNNAMED = "sbatch";

    private final List<GraphJob> jobs = new ArrayList<>();
    private final Set<Blob> contents = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private long contentBytes;
    private long readBytes;

    GraphDraft(Submissions submissions, Cluster cluster, GraphJson graph) {
        if (graph.jobs().size() > GraphJob.MAX_IN_GRAPH)
            throw overLimit("A graph may have " + GraphJob.MAX_IN_GRAPH + " jobs.");
        for (GraphJson.GraphJobJson member : graph.jobs()) {
            try {
                add(member, read(submissions, cluster, member, graph.environment()));
            } catch (Problem problem) {
                throw problem.within("jobs[" + jobs.size() + "]");
            }
            if (contentBytes > MAX_CONTENT_BYTES || readBytes > MAX_READ_BYTES) {
                throw overLimit("A graph's scripts and environments may have %d MiB, or %d MiB with their repeats."
                        .formatted(MAX_CONTENT_BYTES >> 20, MAX_READ_BYTES >> 20));
            }
        }
    }

    Command.SubmitGraph command() {
        return new Command.SubmitGraph(List.copyOf(jobs), List.copyOf(contents));
    }

    Stream<String> warnings() {
        return warnings.stream();
    }

    private BatchReader.Draft read(
            Submissions submissions,
            Cluster cluster,
            GraphJson.GraphJobJson member,
            @Nullable Map<String, String> shared) {
        if (!KEY.matcher(member.key()).matches())
            throw Problem.bad("key", "A key must have 1 to 200 characters, and no control character.");
        Submission own = member.job();
        Map<String, String> variables = own.environment();
        if (shared != null) {
            variables = new LinkedHashMap<>(shared);
            variables.putAll(Objects.requireNonNullElse(own.environment(), Map.of()));
            variables.forEach((name, value) -> readBytes += name.length() + value.length());
        }
        try {
            return submissions.draft(
                    cluster, new Submission(own.script(), own.arguments(), own.directory(), variables, own.options()));
        } catch (Problem problem) {
            Problem.Detail detail = problem.detail();
            String message = Excerpt.of(member.key()) + ": " + detail.message();
            throw new Problem(detail.status(), detail.code(), detail.field(), message).within("job");
        }
    }

    private void add(GraphJson.GraphJobJson member, BatchReader.Draft draft) {
        Command.Submit submit = draft.command();
        if (submit.components().size() > 1 || submit.owner() != null) {
            String message =
                    "A graph can hold neither a heterogeneous job nor one with --uid or --gid. Submit it alone.";
            throw new Problem(400, Code.UNSUPPORTED.name(), "job", message);
        }
        Command.Component component = submit.components().getFirst();
        if (component.spec().name().equals(UNNAMED))
            component = component.withSpec(component.spec().withName(member.key()));
        jobs.add(new GraphJob(
                member.key(), component, keep(submit.script()), keep(submit.environment()), links(member)));
        warnings.addAll(draft.warnings());
    }

    private BlobId keep(@Nullable Blob content) {
        if (contents.add(Objects.requireNonNull(content)))
            contentBytes += content.content().length();
        return content.id();
    }

    private static List<GraphJob.Link> links(GraphJson.GraphJobJson member) {
        var links = new ArrayList<GraphJob.Link>();
        if (member.dependencies() == null) return links;
        member.dependencies().forEach((word, parents) -> {
            Condition.Type type = Stream.of(Condition.Type.values())
                    .filter(known ->
                            known != Condition.Type.SINGLETON && known.word().equals(word))
                    .findFirst()
                    .orElseThrow(() -> Problem.bad(
                            "dependencies." + word,
                            Excerpt.of(word) + " is not after, afterany, afterok, afternotok or aftercorr."));
            parents.forEach(parent -> links.add(new GraphJob.Link(type, parent)));
        });
        return links;
    }

    private static Problem overLimit(String cause) {
        return new Problem(400, Code.OVER_LIMIT.name(), "jobs", cause + " Make an array of jobs that are alike.");
    }
}
