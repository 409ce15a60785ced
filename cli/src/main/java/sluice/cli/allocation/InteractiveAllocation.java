package sluice.cli.allocation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import sluice.api.Cluster;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.request.JobRequest;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Reason;
import sluice.model.job.Work;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.signal.Signals;

/**
 * The job that a salloc, or an srun outside any job, holds for as long as it lives.
 *
 * <p>{@link #obtain} submits it and returns once it runs. After a restart of the daemon the command calls that again,
 * and gets the same job without a word being repeated; by then the job may have ended, which {@link #ending} tells. The
 * holder takes the caller's events from {@link #mailbox}, gives the job back with {@link #relinquish}, and closes this
 * whatever happens. If the caller dies, the job is abandoned without the holder's help.
 */
public final class InteractiveAllocation implements AutoCloseable {
    private static final String JOB_KEY = "allocation.job";
    private static final Set<Reason> BARRED_BY_PARTITION =
            Set.of(Reason.PARTITION_TIME_LIMIT, Reason.PARTITION_NODE_LIMIT, Reason.PARTITION_CONFIG);

    /** While the job waits, these withdraw it. They stay caught afterwards. */
    public static final Set<Integer> WITHDRAWING_SIGNALS =
            Set.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.PIPE, Signals.TERM, Signals.USR1, Signals.USR2);

    private final Cluster cluster;
    private final List<JobId> ids;
    private final List<Cluster.Registration> leases = new ArrayList<>();
    private final Mailbox events;

    /** The client of salloc --no-shell may be seen to exit before its connection is closed, which is no death. */
    private volatile boolean leftBehind;

    private InteractiveAllocation(Context context, JobId leader, int components, boolean attended) {
        cluster = context.cluster();
        ids = IntStream.range(0, components)
                .mapToObj(offset -> new JobId(leader.value() + offset))
                .toList();
        if (attended) ids.forEach(id -> leases.add(cluster.attend(JobRef.of(id))));
        events = Mailbox.of(context.terminal());
        // Should this fail, nobody attends the job any more, so its lease runs out and has the same effect.
        events.onCallerDeath(() -> {
            if (!leftBehind) control("abandon", new Action.Abandon());
        });
    }

    /**
     * Submits a job with a component for each request, prints the requests' notes and waits for the job to start.
     *
     * @param defaultName the job's name unless a request gives one
     * @param work not attended if the job is to outlive the command
     * @throws Exit if it is refused, cancelled or withdrawn, or --immediate gives up
     */
    public static InteractiveAllocation obtain(
            Context context, List<JobRequest> requests, String defaultName, Work.Interactive work) {
        Terminal terminal = context.terminal();
        terminal.catchSignals(WITHDRAWING_SIGNALS);
        JobId leader = terminal.recall(JOB_KEY)
                .map(id -> new JobId(Integer.parseInt(id)))
                .orElseGet(() -> submit(context, requests, defaultName, work));
        var allocation = new InteractiveAllocation(context, leader, requests.size(), work.attended());
        try {

            var wait = new QueueWait(context, requests.getFirst(), allocation, allocation.events);
            wait.untilGranted();
            wait.untilReady();
            allocation.leftBehind = !work.attended();
            return allocation;
        } catch (RuntimeException failure) {
            allocation.close();
            throw failure;
        }
    }

    /** Whether an earlier run of this command got as far as a job. */
    public static boolean wasSubmitted(Context context) {
        return context.terminal().recall(JOB_KEY).isPresent();
    }

    private static JobId submit(Context context, List<JobRequest> requests, String defaultName, Work work) {
        JobRequest first = requests.getFirst();
        boolean immediate = first.immediateSeconds() == 1;
        Reply.Submitted submitted;
        try {
            List<Command.Component> components = requests.stream()
                    .map(request -> request.component(defaultName, work))
                    .toList();
            submitted = context.cluster().execute("submit", new Command.Submit(components, null, null, immediate));
        } catch (Refused refused) {
            requests.forEach(JobRequest::printNotes);
            if (refused.code() == Code.NODES_BUSY)
                throw QueueWait.busy(context, refused.refusal().explanation());
            throw first.submitter().refuse(requests, refused.refusal());
        }
        boolean barred = context.cluster()
                .job(submitted.id())
                .filter(view -> BARRED_BY_PARTITION.contains(view.reason()))
                .isPresent();
        context.terminal().atomically(() -> {
            context.terminal().remember(JOB_KEY, submitted.id().toString());
            if (!barred) submitted.warnings().forEach(first::warn);
            requests.forEach(JobRequest::printNotes);
            if (barred) {
                first.inform("Requested partition configuration not available now");
                submitted.warnings().forEach(context::explain);
            }
        });
        return submitted.id();
    }

    /** The job's id; of a heterogeneous job, the leader's. */
    public JobId id() {
        return ids.getFirst();
    }

    /** Each component as it is now. */
    public List<Job> jobs() {
        return ids.stream().map(id -> cluster.job(id).orElseThrow().job()).toList();
    }

    /** Set once any component has ended or is stopping. {@code Cluster.watch} tells when to look again. */
    public Optional<Ending> ending() {
        return jobs().stream().map(Job::ending).filter(Objects::nonNull).findFirst();
    }

    /** Has the caller's events since the grant. */
    public Mailbox mailbox() {
        return events;
    }

    /** Gives the job back; {@code exit} decides its state. It does nothing to a job that has already ended. */
    public void relinquish(ExitStatus exit) {
        control("relinquish", new Action.Relinquish(exit));
    }

    void withdraw() {
        control("withdraw", new Action.Cancel(true));
    }

    private void control(String key, Action action) {
        cluster.execute("allocation." + key, new Command.Control(List.of(JobRef.of(id())), action));
    }

    /** Stops attending the job. It keeps running, so that the command can find it again after a restart. */
    @Override
    public void close() {
        leases.forEach(Cluster.Registration::close);
    }
}
