package sluice.cli.follow;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.array.IndexSet;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * Shows the files that a batch script writes. The caller reads them, so nobody sees what they could not open themselves.
 * Jobs are watched, but files are polled: they may be on a network file system, which tells of no change.
 */
public final class Logs implements UserCommand {
    private static final int MAX_TASKS = 100;
    private static final Duration LEAST_PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private static final class Settings {
        boolean follow;
    }

    private static final OptionTable<Settings> OPTIONS = new OptionTable<>(
            "sluice logs",
            """
            sluice logs [-f] JOB
            Shows the output of a batch job, an array or some of its tasks (12, 12_3, 12_[1-9]).
            A separate error file goes to standard error.""",
            1,
            List.of(Option.flag(
                    'f', "follow", "wait for the job, and go on until it has ended", s -> s.follow = true)));

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var settings = new Settings();
        List<String> words = OPTIONS.parse(context.invocation(), settings, OptionTable.Operands.ANYWHERE);
        if (words.size() != 2) throw Exit.error(1, "Name one job, as in `sluice logs 12` or `sluice logs 12_3`.");
        JobRef ref = JobWatch.known(context.cluster(), words.getLast());
        var files = new OutputFiles(context, taskCount(context.cluster(), ref) > 1);
        if (settings.follow) follow(context, ref, files);
        else started(context.cluster().find(List.of(ref)), ref).forEach(job -> files.show(job, true));
        return files.allWereRead() ? 0 : 1;
    }

    private static int taskCount(Cluster cluster, JobRef ref) {
        ArrayPart array = cluster.job(ref.id()).map(view -> view.job().array()).orElse(null);
        if (array == null || !array.id().equals(ref.id())) return 1;
        IndexSet chosen = ref.tasks();
        int count = chosen == null
                ? array.shape().count()
                : Math.min(chosen.size(), array.shape().count());
        if (count <= MAX_TASKS) return count;
        throw new Refused(
                Code.OVER_LIMIT,
                "At most " + MAX_TASKS + " tasks can be shown at once, and " + ref + " has " + count + ".",
                "Name some, as in " + ref.id() + "_" + array.shape().min() + ".");
    }

    private static void follow(Context context, JobRef ref, OutputFiles files) {
        try (var watch = new JobWatch(context)) {
            watch.add(ref.id());
            List<JobView> records = List.of();
            Duration pause = LEAST_PAUSE;
            while (true) {
                // The job is read before its files, so that once it has ended they are complete.
                if (watch.takeChange()) records = context.cluster().find(List.of(ref));
                boolean grew = false;
                for (Job job : scripts(records, ref)) grew |= job.run() != null && files.show(job, job.hasEnded());
                List<JobView> live =
                        records.stream().filter(view -> !view.job().hasEnded()).toList();
                if (live.isEmpty()) {
                    started(records, ref);
                    return;
                }
                watch.deadEnd(live).ifPresent(cause -> {
                    throw Exit.error(1, JobWatch.neverStarts(ref, cause));
                });
                pause = grew ? LEAST_PAUSE : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                if (live.stream().allMatch(view -> view.job().run() == null)) watch.await();
                else watch.await(pause);
            }
        }
    }

    /** Those that have run, of which there must be one. */
    private static List<Job> started(List<JobView> records, JobRef ref) {
        List<Job> jobs = scripts(records, ref);
        List<Job> started = jobs.stream().filter(job -> job.run() != null).toList();
        if (!started.isEmpty()) return started;
        throw Exit.error(
                1,
                jobs.stream().allMatch(Job::hasEnded)
                        ? "Job " + ref + " has no output: it ended as "
                                + jobs.getFirst().state() + " before it started."
                        : "Job " + ref + " has not started. `sluice logs -f " + ref + "` waits for it.");
    }

    private static List<Job> scripts(List<JobView> records, JobRef ref) {
        List<Job> jobs = records.stream()
                .map(JobView::job)
                .filter(job ->
                        job.batch() != null && (job.het() == null || job.id().equals(job.family())))
                .sorted(Comparator.comparingInt(job -> Objects.requireNonNullElse(job.arrayTask(), Integer.MAX_VALUE)))
                .toList();
        if (jobs.isEmpty()) {
            throw Exit.error(
                    1, "Job " + ref + " runs no batch script. Its output went to the srun that started its steps.");
        }
        return jobs;
    }
}
