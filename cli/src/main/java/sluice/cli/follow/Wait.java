package sluice.cli.follow;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.terminal.Terminal;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;

/**
 * Sleeps until jobs have ended, through any requeue. It watches one job at a time, so that waiting for thousands costs
 * no more for each change than waiting for one.
 */
public final class Wait implements UserCommand {
    private static final int MAX_FAILURES_NAMED = 20;

    private static final OptionTable<Context> OPTIONS = new OptionTable<>("sluice wait", """
            sluice wait JOB...
            Returns once the jobs, arrays or tasks (12, 12_3, 12_[1-9]) have ended.
            The status is 0 if all completed, and 1 if any did not or can never start.""", 1, List.of());

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        List<String> words = OPTIONS.parse(context.invocation(), context, OptionTable.Operands.ANYWHERE);
        List<JobRef> refs = JobWatch.allKnown(context.cluster(), words.subList(1, words.size()));
        if (refs.isEmpty()) throw Exit.error(1, "No job was named. Give ids, as in `sluice wait 12 13`.");
        var watch = new JobWatch(context);
        while (true) {
            var deadEnds = new LinkedHashMap<JobRef, String>();
            for (JobRef ref : refs) awaitEnd(context, watch, ref).ifPresent(cause -> deadEnds.put(ref, cause));
            var outcome = new Outcome();
            context.cluster()
                    .history(
                            HistoryFilter.ALL.withJobs(refs),
                            record -> outcome.add(record.view().job()));
            // A job can be requeued even after its end, and so while a later one was waited for.
            if (outcome.unfinished && deadEnds.isEmpty()) continue;
            outcome.report(context);
            deadEnds.forEach((ref, cause) -> context.error(JobWatch.neverStarts(ref, cause)));
            return outcome.failed == 0 && deadEnds.isEmpty() ? 0 : 1;
        }
    }

    /** Returns why what is left of it can never start, or nothing once it has ended. */
    private static Optional<String> awaitEnd(Context context, JobWatch watch, JobRef ref) {
        var bar = new ProgressBar(context);
        try (watch) {
            watch.add(ref.id());
            while (true) {
                List<JobView> live = context.cluster().live(List.of(ref));
                Optional<String> deadEnd = watch.deadEnd(live);
                if (live.isEmpty() || deadEnd.isPresent()) {
                    bar.erase();
                    return deadEnd;
                }
                if (live.stream().allMatch(view -> view.job().hold() != Hold.NONE)) mentionHold(context, bar, ref);
                if (bar.show(ref, live)) watch.await();
                else watch.await(ProgressBar.LEAST_REDRAW_INTERVAL);
            }
        }
    }

    /** Once, and only to a person: a script that waits for a held job means to. */
    private static void mentionHold(Context context, ProgressBar bar, JobRef ref) {
        Terminal terminal = context.terminal();
        if (!context.invocation().errorIsTerminal() || terminal.recall("held").equals(Optional.of(ref.toString())))
            return;
        bar.erase();
        context.warn("Job " + ref + " is held, and waits for `scontrol release " + ref + "`.");
        terminal.remember("held", ref.toString());
        terminal.flush();
    }

    private static final class Outcome {
        private final List<Job> named = new ArrayList<>();
        private long ended;
        private long failed;
        private boolean unfinished;

        void add(Job job) {
            if (!job.hasEnded()) {
                unfinished = true;
                return;
            }
            ended += job.count();
            if (job.state() == JobState.COMPLETED) return;
            failed += job.count();
            if (named.size() < MAX_FAILURES_NAMED) named.add(job);
        }

        void report(Context context) {
            for (Job job : named) context.error(Endings.describe(job));
            if (failed > named.stream().mapToLong(Job::count).sum()) {
                context.error(
                        "In all, " + failed + " of " + ended + " jobs did not complete. `sacct -X -j JOB` lists them.");
            }
        }
    }
}
