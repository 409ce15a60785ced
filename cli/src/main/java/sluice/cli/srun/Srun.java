package sluice.cli.srun;

import java.util.List;
import java.util.function.Supplier;
import sluice.cli.allocation.InteractiveAllocation;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.relay.OwnedSteps;
import sluice.cli.request.JobRequest;
import sluice.cli.request.TestOnly;
import sluice.cli.terminal.CallerEvent;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.Work;
import sluice.model.refusal.Refused;

/**
 * Runs tasks as a step of the surrounding job, or of a job that lasts just as long.
 *
 * <p>After a restart of the daemon this runs again from the top. Each stage recalls whether it is done: the job, the
 * hooks and the steps happen once, and the streams go on where they were.
 */
public final class Srun implements UserCommand {
    @Override
    public OptionTable<?> options() {
        return SrunOptions.TABLE;
    }

    @Override
    public int run(Context context) {
        List<SrunSettings> parts =
                SrunLine.read(context, context.cluster().config().commandDefaults());
        SrunSettings first = parts.getFirst();
        if (first.request.testOnly()) {
            TestOnly.report(first.request, () -> first.request.component(first.name(), new Work.Interactive(true)));
            return 0;
        }
        if (first.job == null) return inOwnJob(context, parts);
        var mailbox = Mailbox.of(context.terminal());
        context.terminal().catchSignals(Interrupts.CAUGHT);
        return runSteps(context, parts, () -> SurroundingJob.components(context, parts), mailbox)
                .shellStatus();
    }

    private static int inOwnJob(Context context, List<SrunSettings> parts) {
        List<JobRequest> requests = parts.stream().map(part -> part.request).toList();
        var work = new Work.Interactive(true, parts.getFirst().command.getFirst());
        try (var allocation = InteractiveAllocation.obtain(
                        context, requests, parts.getFirst().name(), work);
                var _ = context.cluster().watch(allocation.id(), allocation.mailbox()::wake)) {
            Mailbox mailbox = allocation.mailbox();
            context.terminal().catchSignals(Interrupts.CAUGHT);
            ExitStatus exit;
            try {
                exit = runSteps(context, parts, allocation::jobs, mailbox);
            } catch (Exit failure) {
                exit = new ExitStatus(failure.report(context), 0);
            } catch (Refused refused) {
                exit = new ExitStatus(Exit.refused(1, "", refused.refusal()).report(context), 0);
            }
            allocation.relinquish(exit);
            // The next command should find the job ended, but an Epilog may take minutes, and is not the user's affair.
            boolean hasEpilog = !context.cluster().config().hooks().epilogs().isEmpty();
            while (!hasEpilog && !allocation.jobs().stream().allMatch(Job::hasEnded)) {
                if (mailbox.next().orElse(null) instanceof CallerEvent.Signal(int signal) && Interrupts.ends(signal))
                    break;
            }
            return exit.shellStatus();
        }
    }

    /** {@code jobs} has a job for each part, and is not asked once the steps have started. */
    private static ExitStatus runSteps(
            Context context, List<SrunSettings> parts, Supplier<List<Job>> jobs, Mailbox mailbox) {
        ExitStatus exit;
        try (OwnedSteps steps = OwnedSteps.recall(context, StepLaunch.STEPS_KEY, mailbox)
                .orElseGet(() -> new StepLaunch(context, parts, jobs.get(), mailbox).start())) {
            exit = new RunningStep(context, parts, steps, mailbox).finish();
        }
        Hook.EPILOG.run(context, parts.getFirst(), mailbox);
        return exit;
    }
}
