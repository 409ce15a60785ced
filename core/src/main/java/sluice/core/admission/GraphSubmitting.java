package sluice.core.admission;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.core.dependency.Dependencies;
import sluice.core.limits.Entitlement;
import sluice.core.state.Turn;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.command.Command;
import sluice.model.command.GraphJob;
import sluice.model.command.Reply;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.query.Outcome;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.user.Caller;

/** Queues a graph of jobs: all of them, or none. They get ids in the order given, and are ordinary jobs from then on. */
public final class GraphSubmitting {
    private static final int MAX_WARNINGS = 100;

    private GraphSubmitting() {}

    public static Reply.GraphSubmitted submit(
            Turn turn, Caller caller, Command.SubmitGraph graph, Map<JobRef, Outcome> past) {
        var shape = new GraphShape(graph.jobs());
        List<Integer> childrenFirst = shape.childrenFirst();
        checkContents(graph);
        int firstId = turn.nextJobId().value();
        var warnings = new ArrayList<String>();
        var jobs = new ArrayList<Job>();
        for (GraphJob member : graph.jobs()) {
            List<Condition> links = member.links().stream()
                    .map(link -> Condition.of(
                            link.type(), JobRef.of(new JobId(firstId + shape.placeOfParent(member, link))), 0))
                    .toList();
            try {
                var id = new JobId(Math.addExact(firstId, jobs.size()));
                Job job = Submitting.draft(turn, caller, id, List.of(member.component()), past, warnings)
                        .getFirst();
                jobs.add(job.withDependency(joined(job.dependency(), links))
                        .withScript(member.script())
                        .withEnvironment(member.environment()));
            } catch (Refused refused) {
                Refusal refusal = refused.refusal();
                throw new Refused(refusal.code(), Excerpt.of(member.key()) + ": " + refusal.cause(), refusal.remedy());
            }
        }
        QueueRoom.check(caller, jobs.size(), turn.cluster());
        Entitlement.checkCount(jobs, turn.cluster().ledger());

        graph.contents().forEach(content -> turn.emit(new Event.BlobAdded(content)));
        jobs.forEach(job -> turn.save(turn.state().interner().compact(job)));
        // A job may end as it begins, for a parent outside that has failed. Its children must have begun by then.
        for (int place : childrenFirst) {
            Job saved = turn.cluster().job(jobs.get(place).id());
            if (saved != null && !saved.dependency().isMet()) Dependencies.begin(turn, saved, past);
        }
        return new Reply.GraphSubmitted(
                jobs.stream().map(Job::id).toList(),
                GraphJob.fingerprint(graph.jobs()),
                warnings.stream().distinct().limit(MAX_WARNINGS).toList());
    }

    /** A job that could name content by its hash alone could run, and so read, another user's script. */
    private static void checkContents(Command.SubmitGraph graph) {
        graph.contents().forEach(content -> TextLimits.checkContent("script or environment", content));
        Set<BlobId> given = graph.contents().stream().map(Blob::id).collect(Collectors.toSet());
        var named = new LinkedHashSet<BlobId>();
        for (GraphJob job : graph.jobs()) named.addAll(List.of(job.script(), job.environment()));
        if (!named.equals(given))
            throw new Refused(Code.BAD_VALUE, "The graph's scripts and environments are not those of its jobs.", "");
    }

    private static Dependency joined(Dependency outside, List<Condition> links) {
        if (links.isEmpty()) return outside;
        if (links.stream().anyMatch(link -> link.type() == Condition.Type.SINGLETON)) {
            throw new Refused(
                    Code.DEPENDENCY_PROBLEM, "A singleton names no job.", "Give it as the job's own dependency.");
        }
        if (outside.anyOf() && outside.conditions().size() > 1) {
            throw new Refused(
                    Code.DEPENDENCY_PROBLEM,
                    "A dependency with '?' (any of) cannot be joined with links, which must all hold.",
                    "Give it to a job of its own, and link to that.");
        }
        var all = new LinkedHashSet<>(outside.conditions());
        all.addAll(links);
        if (all.size() <= Dependency.MAX_CONDITIONS) return new Dependency(List.copyOf(all), false);
        throw new Refused(
                Code.OVER_LIMIT,
                "A dependency may have at most " + Dependency.MAX_CONDITIONS + " conditions.",
                "Submit the parents as an array, and depend on that.");
    }
}
