package sluice.cli.srun;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.relay.OwnedSteps;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Command;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.step.StepSpec;
import sluice.model.time.TimeLimit;

/** Prepares srun's steps and starts them, waiting if other steps hold what they need. */
final class StepLaunch {
    static final String STEPS_KEY = "srun.steps";

    private static final SecureRandom SECRETS = new SecureRandom();
    private static final String PREPARED_KEY = "srun.prepared";
    private static final String WAITING_KEY = "srun.waiting";

    /** After this a step asks out of turn, since the srun ahead of it may have been stopped. */
    private static final Duration PATIENCE_IN_LINE = Duration.ofSeconds(30);

    private final Context context;
    private final Terminal terminal;
    private final List<SrunSettings> parts;
    private final JobRequest request;
    private final List<Job> jobs;
    private final JobId job;
    private final Mailbox mailbox;

    /** All that decides whether a step fits. */
    private record Need(
            JobId job,
            StepSpec.Kind kind,
            Resources resources,
            boolean exact,
            boolean overlap,
            @Nullable Integer relative) {
        static Need of(Command.StepRequest request) {
            StepSpec spec = request.spec();
            return new Need(
                    request.job(), spec.kind(), spec.resources(), spec.exact(), spec.overlap(), spec.relative());
        }
    }

    /** {@code jobs} has the job of each part. */
    StepLaunch(Context context, List<SrunSettings> parts, List<Job> jobs, Mailbox mailbox) {
        this.context = context;
        this.terminal = context.terminal();
        this.parts = parts;
        this.request = parts.getFirst().request;
        this.jobs = jobs;
        this.job = jobs.getFirst().id();
        this.mailbox = mailbox;
    }

    OwnedSteps start() {
        boolean prepared = terminal.recall(PREPARED_KEY).isPresent();
        var requests = new ArrayList<Command.StepRequest>();
        long mpiSecret = SECRETS.nextLong();
        try {
            for (int index = 0; index < parts.size(); index++) {
                requests.add(new StepDescription(context, parts.get(index), jobs.get(index), parts.size() > 1)
                        .request(mpiSecret, mailbox));
            }
        } catch (Exit | Refused failure) {
            printWarnings();
            throw failure;
        }
        if (!prepared) {
            Hook.PROLOG.run(context, parts.getFirst(), mailbox);
            for (int index = 0; index < parts.size(); index++) {
                StepFiles.prepare(terminal, requests.get(index).spec().program(), jobs.get(index));
            }
            // This must be with the caller before any task starts, or a later run would empty the files again.
            terminal.atomically(() -> {
                printWarnings();
                terminal.remember(PREPARED_KEY, "");
            });
            terminal.flush();
        }
        return startWhenFree(requests);
    }

    /** Those about a job of srun's own came with its submission. */
    private void printWarnings() {
        SrunSettings first = parts.getFirst();
        if (first.job != null) parts.forEach(part -> part.request.printNotes());
        if (first.pty && !context.invocation().inputIsTerminal()) {
            context.error("ioctl(TIOCGWINSZ): Inappropriate ioctl for device");
            context.error("Not using a pseudo-terminal, disregarding --pty option");
        }
    }

    private OwnedSteps startWhenFree(List<Command.StepRequest> requests) {
        int immediate = request.immediateSeconds();
        Instant lastChance = context.clock()
                .instant()
                .plus(immediate == 0 ? TimeLimit.UNLIMITED.duration() : Duration.ofSeconds(immediate));
        List<Need> needs = requests.stream().map(Need::of).toList();
        try (var _ = context.cluster().watchInLine(job, needs, mailbox::wake)) {
            while (true) {
                Refusal refusal;
                try {
                    OwnedSteps steps = OwnedSteps.start(context, STEPS_KEY, requests, mailbox);
                    if (terminal.recall(WAITING_KEY).isPresent()) announceCreated(steps);
                    return steps;
                } catch (Refused refused) {
                    refusal = refused.refusal();
                }
                Duration left = PATIENCE_IN_LINE;
                // A Prolog is part of starting the job, so it is waited for in silence, even under --immediate.
                if (refusal.code() != Code.PROLOG_RUNNING) {
                    if (refusal.code() == Code.ALREADY_DONE) tellWhyItEnded();
                    if (refusal.code() != Code.NODES_BUSY) throw failure(refusal, "SLURM_EXIT_ERROR");
                    left = Duration.between(context.clock().instant(), lastChance);
                    if (immediate == 1 || !left.isPositive()) throw failure(refusal, "SLURM_EXIT_IMMEDIATE");
                    announceWaiting(refusal);
                }
                if (mailbox.next(left.compareTo(PATIENCE_IN_LINE) < 0 ? left : PATIENCE_IN_LINE)
                                        .orElse(null)
                                instanceof CallerEvent.Signal(int signal)
                        && Interrupts.ends(signal)) {
                    request.inform("Cancelled pending job step with signal " + signal);
                    throw failure(new Refusal(Code.ALREADY_DONE, "", ""), "SLURM_EXIT_ERROR");
                }
            }
        }
    }

    /** Such as that its Prolog failed, which no step is there to say. */
    private void tellWhyItEnded() {
        context.cluster()
                .job(job)
                .map(view -> view.job().ending())
                .map(Ending::cause)
                .ifPresent(context::error);
    }

    private void announceWaiting(Refusal refusal) {
        if (terminal.recall(WAITING_KEY).isPresent()) return;
        terminal.atomically(() -> {
            request.inform("Job " + job + " step creation temporarily disabled, retrying ("
                    + refusal.code().slurmWording() + ")");
            request.inform(refusal.explanation());
            terminal.remember(WAITING_KEY, "");
        });
        terminal.flush();
    }

    private void announceCreated(OwnedSteps steps) {
        try {
            request.inform(
                    "Step created for StepId=" + steps.started().getFirst().key());
            terminal.flush();
        } catch (CallerGone gone) {
            steps.close();
            throw gone;
        }
    }

    private Exit failure(Refusal refusal, String statusVariable) {
        int status = Submitter.failureStatus(context.invocation(), statusVariable);
        return Exit.refused(status, "Unable to create step for job " + job + ": ", refusal);
    }
}
