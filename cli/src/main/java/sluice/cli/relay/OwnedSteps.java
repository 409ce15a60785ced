package sluice.cli.relay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.terminal.CallerGone;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Text;

/**
 * The steps that a command has started: one, or those of a heterogeneous srun. They are attended and watched until this
 * is closed, and abandoned if the caller dies. A later run of the command finds them with {@link #recall}.
 */
public final class OwnedSteps implements AutoCloseable {
    private final Cluster cluster;
    private final List<Step> started;
    private final List<Cluster.Registration> registrations = new ArrayList<>();
    private volatile List<Step> latest;

    private OwnedSteps(Cluster cluster, List<Step> started, Mailbox mailbox) {
        this.cluster = cluster;
        this.started = started;
        latest = started;
        for (Step step : started) {
            registrations.add(cluster.attend(JobRef.of(step.key())));
            registrations.add(cluster.watch(step.key().job(), mailbox::wake));
        }
        // Should this fail, nobody attends the steps any more, which soon has the same effect.
        mailbox.onCallerDeath(() -> control(new Action.Abandon()));
    }

    /** Starts the steps once, however often the command is run. {@code name} tells them from its other steps. */
    public static OwnedSteps start(Context context, String name, List<Command.StepRequest> requests, Mailbox mailbox) {
        List<Step> steps = context.cluster()
                .execute(name, new Command.StartSteps(requests))
                .steps();
        var owned = new OwnedSteps(context.cluster(), steps, mailbox);
        try {
            context.terminal()
                    .remember(
                            name, steps.stream().map(step -> format(step.key())).collect(Collectors.joining(",")));
            return owned;
        } catch (CallerGone gone) {
            owned.close();
            throw gone;
        }
    }

    /** The steps that an earlier run of the command started, which may have ended since. */
    public static Optional<OwnedSteps> recall(Context context, String name, Mailbox mailbox) {
        Cluster cluster = context.cluster();
        return context.terminal()
                .recall(name)
                .map(keys -> Text.split(keys, ',').stream()
                        .map(key -> cluster.step(parse(key)).orElseThrow(() -> forgotten(parse(key))))
                        .toList())
                .map(steps -> new OwnedSteps(cluster, steps, mailbox));
    }

    /** As they were when this run first saw them. */
    public List<Step> started() {
        return started;
    }

    /** As they are now. */
    public List<Step> current() {
        // One that has ended stays as it is, and would have to be read from the store.
        List<Step> now = latest.stream()
                .map(step -> step.ending() != null
                        ? step
                        : cluster.step(step.key()).orElseThrow(() -> forgotten(step.key())))
                .toList();
        latest = now;
        return now;
    }

    /** Acts on those that have not ended. */
    public void control(Action action) {
        List<JobRef> targets = current().stream()
                .filter(step -> step.ending() == null)
                .flatMap(step -> cluster.job(step.key().job()).stream()
                        .map(view -> JobRef.of(view.job(), step.key().step())))
                .toList();
        // Each signal is a change of its own, in this run of the command or in another, so no key may repeat.
        if (!targets.isEmpty()) cluster.execute("control." + UUID.randomUUID(), new Command.Control(targets, action));
    }

    @Override
    public void close() {
        registrations.forEach(Cluster.Registration::close);
    }

    private static String format(StepKey key) {
        return key.job() + ":" + key.restarts() + ":" + key.step().value();
    }

    private static StepKey parse(String text) {
        List<Integer> parts =
                Text.split(text, ':').stream().map(Integer::valueOf).toList();
        return new StepKey(new JobId(parts.get(0)), parts.get(1), new StepId(parts.get(2)));
    }

    private static Refused forgotten(StepKey key) {
        return new Refused(
                Code.INVALID_JOB_ID,
                "The cluster no longer knows step " + key + ".",
                "Its state may have been erased.");
    }
}
