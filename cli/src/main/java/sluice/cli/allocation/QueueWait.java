package sluice.cli.allocation;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.cli.request.JobRequest;
import sluice.cli.request.Submitter;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.refusal.Code;
import sluice.model.time.TimeLimit;

/** The time between submitting an interactive job and its start, with what salloc and srun say about it. */
final class QueueWait {
    /** Which messages have been printed, so that a run after a restart repeats none. */
    private static final String STAGE_KEY = "allocation.stage";

    private static final String QUEUED = "queued";
    private static final String GRANTED = "granted";

    private final Context context;
    private final Terminal terminal;
    private final JobRequest request;
    private final InteractiveAllocation allocation;
    private final Mailbox events;
    private final boolean salloc;

    QueueWait(Context context, JobRequest request, InteractiveAllocation allocation, Mailbox events) {
        this.context = context;
        this.terminal = context.terminal();
        this.request = request;
        this.allocation = allocation;
        this.events = events;
        this.salloc = request.submitter() == Submitter.SALLOC;
    }

    static Exit busy(Context context, String explanation) {
        int status = Submitter.failureStatus(context.invocation(), "SLURM_EXIT_IMMEDIATE");
        return Exit.error(status, Submitter.SRUN.failurePrefix() + Code.NODES_BUSY.slurmWording())
                .explained(explanation);
    }

    void untilGranted() {
        if (isAt(GRANTED)) return;
        try (var _ = context.cluster().watch(allocation.id(), events::wake)) {
            while (!hasStarted()) {
                Duration patience = patience();
                if (!isAt(QUEUED)) announceQueued();
                if (events.next(patience).orElse(null) instanceof CallerEvent.Signal) throw withdrawn();
            }
        }
        announceGranted();
    }

    /** Waits for nodes that were asleep, and for PrologSlurmctld. */
    void untilReady() {
        if (!isConfiguring()) return;
        if (salloc) request.inform("Waiting for resource configuration");
        terminal.flush();
        try (var _ = context.cluster().watch(allocation.id(), events::wake)) {
            while (isConfiguring()) {
                if (events.next(TimeLimit.UNLIMITED.duration()).orElse(null) instanceof CallerEvent.Signal)
                    throw withdrawn();
            }
        }
        Ending ending = allocation.ending().orElse(null);
        if (ending != null) {
            if (salloc) announceRevoked();
            throw Exit.error(1, "Something is wrong with the boot of the nodes.")
                    .explained(Objects.requireNonNullElse(ending.cause(), "The job was cancelled."));
        }
        if (salloc)
            request.inform("Nodes " + HostList.fold(allocation.jobs().getFirst().nodes()) + " are ready for job");
    }

    private boolean isConfiguring() {
        return allocation.jobs().stream().anyMatch(Job::configuring);
    }

    private Exit withdrawn() {
        allocation.withdraw();
        announceRevoked();
        request.inform(salloc ? "Job aborted due to signal" : "Force Terminated JobId=" + allocation.id());
        return Exit.silently(1);
    }

    private boolean hasStarted() {
        if (allocation.ending().isPresent()) {
            request.inform("Job has been cancelled");
            if (salloc) announceRevoked();
            throw Exit.error(1, request.submitter().failurePrefix() + Code.ALREADY_DONE.slurmWording());
        }
        return allocation.jobs().stream().allMatch(job -> job.run() != null);
    }

    /** How much longer to wait. It counts from the submission, so a restart does not prolong it. */
    private Duration patience() {
        if (request.immediateSeconds() == 0) return TimeLimit.UNLIMITED.duration();
        Instant limit = allocation.jobs().getFirst().submitted().plusSeconds(request.immediateSeconds());
        Duration left = Duration.between(context.clock().instant(), limit);
        if (left.isPositive()) return left.plusMillis(1);
        allocation.withdraw();
        throw busy(
                context,
                "The job did not start within " + request.immediateSeconds() + " s. Leave --immediate out to wait.");
    }

    private void announceQueued() {
        terminal.atomically(() -> {
            if (allocation.jobs().getFirst().hold() != Hold.NONE)
                request.inform("Job is in held state, pending scheduler release");
            if (salloc) request.inform("Pending job allocation " + allocation.id());
            request.inform("job " + allocation.id() + " queued and waiting for resources");
            terminal.remember(STAGE_KEY, QUEUED);
        });
        terminal.flush();
    }

    private void announceGranted() {
        terminal.atomically(() -> {
            if (isAt(QUEUED)) request.inform("job " + allocation.id() + " has been allocated resources");
            if (salloc) request.inform("Granted job allocation " + allocation.id());
            terminal.remember(STAGE_KEY, GRANTED);
        });
        terminal.flush();
    }

    private void announceRevoked() {
        request.inform("Job allocation " + allocation.id() + " has been revoked" + (salloc ? "." : ""));
    }

    private boolean isAt(String stage) {
        return terminal.recall(STAGE_KEY).filter(stage::equals).isPresent();
    }
}
