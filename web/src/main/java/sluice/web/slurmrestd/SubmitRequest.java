package sluice.web.slurmrestd;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import sluice.api.batch.BatchReader;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;
import sluice.web.jobs.Submissions;
import sluice.web.route.Call;
import sluice.web.route.Problem;
import tools.jackson.databind.JsonNode;

/** The body of job/submit: one job, or the components of a heterogeneous one, each of which is read by itself. */
final class SubmitRequest {
    private static final int MAX_UNKNOWN_TOLD = 20;

    private final List<JobDescription> components = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Throws a {@link Problem} that names the field. */
    SubmitRequest(JsonNode json) {
        var body = new Value("", json);
        noteUnknown(body, List.of("script", "job", "jobs"));
        List<Value> jobs = jobs(body);
        Value leader = jobs.getFirst();
        Value script = (leader.member("script").isAbsent() ? body : leader).member("script");
        for (Value job : jobs) {
            noteUnknown(job, JobFields.names());
            components.add(new JobDescription(job, leader, script));
        }
    }

    /** Returns once the job is durable. */
    Reply.Submitted submit(Call call, Submissions submissions) {
        var drafts = new ArrayList<Command.Submit>();
        for (JobDescription component : components) {
            try {
                BatchReader.Draft draft = submissions.draft(call.cluster(), component.submission());
                drafts.add(draft.command());
                warnings.addAll(draft.warnings());
            } catch (Problem problem) {
                throw component.inItsTerms(problem);
            }
        }
        var whole = new BatchReader.Draft(joined(drafts), List.copyOf(warnings));
        JobDescription leader = components.getFirst();
        try {
            return Submissions.submit(call, leader.submission(), whole);
        } catch (Problem problem) {
            Problem.Detail detail = problem.detail();
            if (components.size() == 1 || detail.field() == null) throw leader.inItsTerms(problem);
            throw new Problem(detail.status(), detail.code(), "jobs", detail.message());
        }
    }

    private static Command.Submit joined(List<Command.Submit> drafts) {
        Command.Submit leader = drafts.getFirst();
        if (drafts.size() > 1 && leader.components().size() > 1)
            throw Problem.bad("jobs", "Give the components in jobs or by #SBATCH hetjob, not both.");
        List<Command.Component> all =
                drafts.stream().flatMap(draft -> draft.components().stream()).toList();
        return new Command.Submit(all, leader.script(), leader.environment(), false, leader.owner());
    }

    private static List<Value> jobs(Value body) {
        Value several = body.member("jobs");
        if (several.isAbsent()) return List.of(body.member("job"));
        if (!several.json().isArray() || !body.member("job").isAbsent())
            throw several.wrong("must be a list, in place of job");
        if (several.json().size() > Command.Submit.MAX_COMPONENTS)
            throw several.wrong("is over the limit of " + Command.Submit.MAX_COMPONENTS + " components");
        return IntStream.range(0, several.json().size())
                .mapToObj(
                        index -> new Value("jobs[" + index + "]", several.json().get(index)))
                .toList();
    }

    /** slurmrestd only warns, so tools still send the fields of its other versions. */
    private void noteUnknown(Value object, List<String> known) {
        if (!object.json().isObject()) throw object.wrong("must be an object");
        for (String name : object.json().propertyNames()) {
            if (known.contains(name) || warnings.size() == MAX_UNKNOWN_TOLD) continue;
            warnings.add(Excerpt.of(object.member(name).field()) + " is ignored: v0.0.41 has no such field."
                    + Spelling.closest(name, known)
                            .map(near -> " Did you mean " + near + "?")
                            .orElse(""));
        }
    }
}
