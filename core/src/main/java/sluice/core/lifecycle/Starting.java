package sluice.core.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.core.dependency.Dependencies;
import sluice.core.reservation.Reserving;
import sluice.core.state.Alarms;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.config.ClusterConfig;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.node.NodeOrder;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.model.step.StopCause;
import sluice.model.time.TimeLimit;

/** Gives a job its allocation, and launches steps. A launch leaves only after its commit, and is safe to repeat. */
public final class Starting {
    private Starting() {}

    /** Returns the running job: of an array's waiting tasks, the first. */
    public static Job allocate(Turn turn, Job waiting, Allocation allocation, TimeLimit limit) {
        Job job = Reserving.starting(turn, Splitting.takeFirst(turn, waiting), allocation);
        JobSpec spec = job.spec();
        if (!limit.equals(spec.timing().limit()))
            spec = spec.withTiming(spec.timing().withLimit(limit));
        job = turn.save(job.withSpec(spec)
                .withPhase(new Phase.Running(
                        Run.starting(allocation, turn.now()).withAwaiting(Configuring.awaited(turn, allocation)))));
        Dependencies.announce(turn, job);
        Mailing.started(turn, job);
        return job;
    }

    /**
     * Starts its batch step, if it has a script, as soon as the nodes have run their Prolog. A heterogeneous job begins
     * through its leader, once every component has its allocation.
     */
    public static void launchScript(Turn turn, Job job) {
        List<Job> components = job.het() == null ? List.of(job) : turn.cluster().components(job);
        if (!components.getFirst().id().equals(job.id()) || components.stream().anyMatch(Job::configuring)) return;
        if (!NodeHooks.startProlog(turn, components)) launchBatchStep(turn, job);
    }

    static void launchBatchStep(Turn turn, Job job) {
        if (job.batch() == null) return;
        NodeShare first =
                Objects.requireNonNull(job.run()).allocation().shares().getFirst();
        var key = new StepKey(job.id(), job.restarts(), StepId.BATCH);
        launch(
                turn,
                job,
                Step.starting(key, null, null, List.of(new StepShare(first.withTasks(1), List.of(0))), turn.now()));
    }

    static void launch(Turn turn, Job job, Step step) {
        turn.emit(new Event.StepChanged(step));
        for (String name : step.nodes()) {
            // Any other gets it in answer to its inventory. Sent now, it could cross one that does not list it.
            Node node = turn.cluster().node(name);
            if (node != null && node.responding()) turn.order(launchOrder(turn, job, step, name));
        }
    }

    /** Tells a node again all that it should know of a step, since earlier orders may have been lost. */
    static void remind(Turn turn, Job job, Step step, String node, boolean knownToRun) {
        StopCause stop = step.stop();
        if (stop != null) {
            turn.order(new NodeOrder.Stop(node, step.key(), stop));
            return;
        }
        if (!knownToRun) turn.order(launchOrder(turn, job, step, node));
        if (!step.key().step().isHook()) turn.order(paceOrder(turn, job, step, node));
    }

    /** Tells the job's steps whether they are suspended, and when their time runs out. */
    public static void pace(Turn turn, Job job) {
        for (Step step : turn.cluster().stepsOf(job.id())) {
            if (step.key().step().isHook()) continue;
            step.unfinished().forEach(node -> turn.order(paceOrder(turn, job, step, node)));
        }
    }

    private static NodeOrder paceOrder(Turn turn, Job job, Step step, String node) {
        boolean suspended = job.phase() instanceof Phase.Suspended;
        return new NodeOrder.Pace(node, step.key(), suspended, deadline(turn, job, step));
    }

    private static NodeOrder launchOrder(Turn turn, Job job, Step step, String node) {
        ClusterConfig config = turn.config();
        StepSpec spec = step.spec();
        Duration sampling = spec == null ? null : spec.program().samplingInterval();
        if (sampling == null)
            sampling = Objects.requireNonNullElse(job.spec().samplingInterval(), config.samplingInterval());
        List<Job> components = job.het() == null ? List.of() : turn.cluster().components(job);
        Node known = turn.cluster().node(node);
        return new NodeOrder.Launch(
                node,
                job,
                step,
                components,
                deadline(turn, job, step),
                config.name(),
                config.killWait(),
                sampling,
                turn.state().nodeTable().switchesAbove(node),
                known == null ? null : known.status().bootId());
    }

    private static @Nullable Instant deadline(Turn turn, Job job, Step step) {
        if (job.phase() instanceof Phase.Suspended) return null;
        Instant ofJob = Alarms.cutOff(job, turn.config());
        StepSpec spec = step.spec();
        if (spec == null || spec.limit().isUnlimited()) return ofJob;
        Instant ofStep = step.started().plus(spec.limit().duration());
        return ofJob == null || ofStep.isBefore(ofJob) ? ofStep : ofJob;
    }
}
