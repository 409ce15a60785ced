package sluice.cli.scancel;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.squeue.JobRefs;
import sluice.cli.terminal.InputLines;
import sluice.model.array.IndexSet;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;

/**
 * One run of scancel, from choosing the targets to reporting on them. Tools cancel jobs that may just have ended, so a
 * plain cancel of such a job succeeds in silence; with a signal, a filter or a step it is an error, as in Slurm.
 */
final class Cancellation {
    private static final Set<Code> ALREADY_OVER = EnumSet.of(Code.INVALID_JOB_ID, Code.ALREADY_DONE, Code.JOB_FINISHED);

    private final Context context;
    private final ScancelOptions options;
    private boolean failed;

    Cancellation(Context context, ScancelOptions options) {
        this.context = context;
        this.options = options;
    }

    /** Returns the exit status. */
    int of(List<JobRef> given) {
        List<JobRef> named =
                given.stream().filter(ref -> !refusesComponent(ref, given)).toList();
        if (named.isEmpty() && !given.isEmpty()) return 1;
        boolean asNamed = options.filters.isEmpty() && !options.interactive;
        Map<Boolean, List<JobRef>> byBeingSteps = (asNamed ? named : chosen(named))
                .stream().collect(Collectors.partitioningBy(ref -> ref.step() != null));
        byBeingSteps.forEach((steps, targets) -> {
            boolean plain = !steps && options.signal == 0 && !options.batch && !options.full;
            if (!targets.isEmpty()) act(targets, steps, asNamed && !plain);
        });
        return failed ? 1 : 0;
    }

    /** A heterogeneous job that waits can end only as a whole, which is more than one later component names. */
    private boolean refusesComponent(JobRef ref, List<JobRef> given) {
        if (!namesLaterComponent(ref)
                || given.stream().anyMatch(other -> other.id().equals(ref.id()) && !namesLaterComponent(other)))
            return false;
        if (context.cluster().live(List.of(ref)).stream()
                .noneMatch(view -> view.job().run() == null)) return false;
        report(
                ref,
                new Refusal(Code.PART_OF_HET_JOB, "Job " + ref.id() + " has not started.", "Cancel all of it."),
                true);
        return true;
    }

    private static boolean namesLaterComponent(JobRef ref) {
        return Objects.requireNonNullElse(ref.hetOffset(), 0) > 0;
    }

    private record Candidate(JobRef target, Job job) {}

    private List<JobRef> chosen(List<JobRef> named) {
        List<Candidate> matching = candidates(named).stream()
                .filter(each -> options.filters.values().stream()
                        .allMatch(filter -> filter.test().test(each.job())))
                .filter(each -> !options.onlySignals() || each.job().run() != null)
                .toList();
        if (matching.isEmpty() && options.verbose && !options.filters.isEmpty()) {
            context.error("No active jobs match ALL job filters, including: "
                    + options.filters.entrySet().stream()
                            .map(filter ->
                                    filter.getKey() + "=" + filter.getValue().value() + " ")
                            .collect(Collectors.joining()));
        }
        if (options.interactive) {
            var answers = new InputLines(context.terminal());
            matching =
                    matching.stream().filter(each -> confirmed(each, answers)).toList();
        }
        return matching.stream().map(Candidate::target).distinct().toList();
    }

    private List<Candidate> candidates(List<JobRef> named) {
        Cluster cluster = context.cluster();
        if (named.isEmpty()) {
            return cluster.queue().stream()
                    .map(view -> new Candidate(JobRefs.exactly(view.job()), view.job()))
                    .toList();
        }
        var candidates = new ArrayList<Candidate>();
        for (JobRef ref : named) {
            List<JobView> live = cluster.live(List.of(ref));
            if (live.isEmpty()) report(ref, noSuchJob(ref), true);
            live.forEach(view -> candidates.add(new Candidate(within(ref, view.job()), view.job())));
        }
        return candidates;
    }

    /** The part of one record that {@code ref} names. */
    private static JobRef within(JobRef ref, Job job) {
        JobRef whole = JobRefs.exactly(job);
        IndexSet has = whole.tasks();
        IndexSet asked = ref.tasks();
        return new JobRef(
                whole.id(), has == null || asked == null ? has : has.intersect(asked), whole.hetOffset(), ref.step());
    }

    private static Refusal noSuchJob(JobRef ref) {
        return new Refusal(
                Code.INVALID_JOB_ID, "Job " + ref + " is neither waiting nor running.", "squeue lists those that are.");
    }

    private boolean confirmed(Candidate candidate, InputLines answers) {
        Job job = candidate.job();
        JobRef target = candidate.target();
        boolean whole = target.equals(JobRefs.exactly(job));
        String question = "Cancel " + (target.step() == null ? "job_id=" : "step_id=")
                + (whole ? job.displayId() : target.toString()) + " name="
                + job.spec().name() + " partition=" + job.partition() + " [y/n]? ";
        while (true) {
            String answer = answers.ask(question).orElse("n").toLowerCase(Locale.ROOT);
            if (answer.startsWith("y") || answer.startsWith("n")) return answer.startsWith("y");
        }
    }

    private void act(List<JobRef> targets, boolean steps, boolean mustBeLive) {
        if (options.verbose && !options.quiet) targets.forEach(this::announce);
        var command = new Command.Control(targets, options.action(steps));
        for (Reply.Failure failure :
                context.cluster().execute(steps ? "steps" : "jobs", command).failures()) {
            Refusal refusal = failure.refusal();
            boolean gone = mustBeLive && ALREADY_OVER.contains(refusal.code());
            report(
                    failure.target(),
                    gone ? new Refusal(Code.INVALID_JOB_ID, refusal.cause(), refusal.remedy()) : refusal,
                    mustBeLive);
        }
    }

    private void announce(JobRef target) {
        String kind =
                target.step() != null ? "step " : options.full ? "full job " : options.batch ? "batch job " : "job ";
        String verb = options.onlySignals() ? "Signal " + options.signal + " to " : "Terminating ";
        context.terminal().err("scancel: " + verb + kind + target + "\n");
    }

    private void report(JobRef target, Refusal refusal, boolean mustBeLive) {
        boolean over = ALREADY_OVER.contains(refusal.code());
        failed |= mustBeLive || !over;
        if (over && (options.quiet || !(mustBeLive || options.verbose))) return;
        Exit.refused(
                        1,
                        "Kill job error on job " + (target.step() == null ? "id " : "step id ") + target + ": ",
                        refusal)
                .report(context);
    }
}
