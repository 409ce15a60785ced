package sluice.controller;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.api.JobRecord;
import sluice.api.JobView;
import sluice.model.blob.BlobId;
import sluice.model.feed.Change;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Work;
import sluice.model.query.JobQuery;
import sluice.model.step.Program;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.user.Caller;

/**
 * What one caller sees of jobs. Another's job loses whatever would give its script or environment away: command lines,
 * which hold --wrap and --export, the hashes by which a guess could be checked, and the secret of its MPI ranks. This is
 * done before a record leaves the controller, so that no column, format or node can show more.
 *
 * @param hidesOthers PrivateData=jobs
 */
record Privacy(Caller caller, boolean hidesOthers) {
    private static final BlobId WITHHELD = new BlobId("");

    boolean shows(Job job) {
        return !hidesOthers || caller.mayControl(job.owner());
    }

    boolean shows(Change.OfJob change) {
        return !hidesOthers
                || caller.administrator()
                || change.uid() == caller.user().uid();
    }

    /** The query for just what it shows, so that a page is full; empty if that is nothing. */
    Optional<JobQuery> narrow(JobQuery query) {
        if (!hidesOthers || caller.administrator()) return Optional.of(query);
        Set<Integer> uids = query.filter().uids();
        int own = caller.user().uid();
        return uids.isEmpty() || uids.contains(own) ? Optional.of(query.onlyOf(own)) : Optional.empty();
    }

    List<JobView> of(List<JobView> views) {
        if (caller.administrator()) return views;
        return views.stream().filter(view -> shows(view.job())).map(this::of).toList();
    }

    Optional<JobView> of(Optional<JobView> view) {
        return view.filter(found -> shows(found.job())).map(this::of);
    }

    /** For a job that it {@link #shows}. */
    JobRecord of(JobRecord record) {
        Job job = record.view().job();
        return caller.mayControl(job.owner()) ? record : new JobRecord(of(record.view()), steps(job, record.steps()));
    }

    List<Step> steps(Job job, List<Step> steps) {
        if (caller.mayControl(job.owner())) return steps;
        return hidesOthers ? List.of() : steps.stream().map(Privacy::outline).toList();
    }

    /** For a job that it {@link #shows}. */
    Job of(Job job) {
        return caller.mayControl(job.owner()) ? job : outline(job);
    }

    private JobView of(JobView view) {
        if (caller.mayControl(view.job().owner())) return view;
        return new JobView(
                outline(view.job()), view.reason(), view.priority(), view.expectedStart(), view.plannedNodes());
    }

    private static Job outline(Job job) {
        JobSpec spec = job.spec();
        Origin origin = spec.origin();
        Work work = spec.work() instanceof Work.Batch batch ? batch.withArguments(List.of()) : spec.work();
        return job.with()
                .spec(spec.withWork(work)
                        .withOrigin(new Origin(
                                origin.host(), origin.directory(), firstWord(origin.commandLine()), origin.pid())))
                .script(withheld(job.script()))
                .environment(withheld(job.environment()))
                .build();
    }

    private static Step outline(Step step) {
        StepSpec spec = step.spec();
        if (spec == null) return step;
        Program program = spec.program()
                .with()
                .commands(List.of())
                .taskProlog(null)
                .taskEpilog(null)
                .mpiSecret(0)
                .build();
        return step.withEnvironment(withheld(step.environment()))
                .withSpec(spec.withProgram(program).withCommandLine(firstWord(spec.commandLine())));
    }

    private static String firstWord(String commandLine) {
        int space = commandLine.indexOf(' ');
        return space < 0 ? commandLine : commandLine.substring(0, space);
    }

    private static @Nullable BlobId withheld(@Nullable BlobId id) {
        return id == null ? null : WITHHELD;
    }
}
