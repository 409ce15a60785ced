package sluice.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.hostlist.HostList;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Labels;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.resource.Distribution;
import sluice.model.resource.Tres;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.step.Usage;

/**
 * A job as accounting tells it, where that differs from the queue. A job that is still stopping counts as running, so
 * whoever sees an end here also sees every step's usage.
 */
public final class Accounting {
    public static final String DEFAULT_QOS = Labels.DEFAULT_QOS;

    private Accounting() {}

    public static @Nullable Ending ending(Job job) {
        return job.hasEnded() ? job.ending() : null;
    }

    public static @Nullable Instant started(Job job) {
        Run run = job.run();
        return run == null ? null : run.started();
    }

    public static @Nullable Instant ended(Job job) {
        Ending ending = ending(job);
        return ending == null ? null : ending.at();
    }

    public static @Nullable Instant ended(Step step) {
        Ending ending = step.ending();
        return ending == null ? null : ending.at();
    }

    public static JobState state(Job job) {
        return job.state() == JobState.COMPLETING || job.state() == JobState.CONFIGURING
                ? JobState.RUNNING
                : job.state();
    }

    public static JobState state(Job job, Step step) {
        return step.ending() == null && job.state() == JobState.SUSPENDED ? JobState.SUSPENDED : step.state();
    }

    /** A job that was stopped has no status of its own: the signal that ended it shows on its steps. */
    public static ExitStatus exit(Job job) {
        Ending ending = ending(job);
        if (ending == null || ending.cancelledBy() != null) return ExitStatus.SUCCESS;
        return ending.state() == JobState.TIMEOUT
                        || ending.state() == JobState.REQUEUED
                        || ending.state() == JobState.PREEMPTED
                ? ExitStatus.SUCCESS
                : ending.exit();
    }

    public static ExitStatus exit(Step step) {
        Ending ending = step.ending();
        return ending == null ? ExitStatus.SUCCESS : ending.exit();
    }

    public static ExitStatus derivedExit(Job job) {
        Run run = job.run();
        return run == null ? ExitStatus.SUCCESS : run.worstStep();
    }

    /** What holds it back, other than the competition for resources. */
    public static Reason reason(JobView view) {
        boolean blocked = view.job().state() == JobState.PENDING
                && view.reason() != Reason.PRIORITY
                && view.reason() != Reason.RESOURCES;
        return blocked ? view.reason() : Reason.NONE;
    }

    /** There is one scheduler, so every job that started did so by the main one. */
    public static List<String> flags(Job job) {
        return job.run() == null ? List.of("StartReceived") : List.of("SchedMain", "StartReceived");
    }

    /** From when it could have started until it did, or was withdrawn. */
    public static Duration waited(Job job, Instant now) {
        Instant eligible = job.eligible();
        if (eligible == null) return Duration.ZERO;
        Instant until = Objects.requireNonNullElse(started(job), Objects.requireNonNullElse(ended(job), now));
        return between(eligible, until);
    }

    public static Duration suspended(Job job, Instant now) {
        Run run = job.run();
        if (run == null) return Duration.ZERO;
        return job.phase() instanceof Phase.Suspended suspended
                ? run.suspendedFor().plus(between(suspended.since(), now))
                : run.suspendedFor();
    }

    /** In whole seconds between the times that users see, and never negative. */
    public static Duration between(Instant from, Instant until) {
        return Duration.ofSeconds(Math.max(0, until.getEpochSecond() - from.getEpochSecond()));
    }

    /** A step's usage counts once it has ended. */
    public static Usage usage(Step step) {
        return step.ending() == null ? Usage.NONE : step.usage();
    }

    public static Usage usage(JobRecord record) {
        return record.steps().stream().map(Accounting::usage).reduce(Usage.NONE, Usage::plus);
    }

    public static Tres requested(Job job) {
        return Tres.of(job.requested(), job.spec().resources().licences());
    }

    public static Tres allocated(Job job) {
        return job.run() == null
                ? Tres.NONE
                : Tres.of(job.size(), job.spec().resources().licences());
    }

    public static String nodeList(Job job) {
        return job.run() == null ? "None assigned" : HostList.foldSorted(job.nodes());
    }

    /** How a step's ranks were dealt to its nodes. */
    public static String layout(Step step) {
        StepSpec spec = step.spec();
        if (spec == null) return "Unknown";
        return switch (spec.resources().distribution()) {
            case Distribution.Default _ -> step.totals().tasks() > step.shares().size() ? "Block" : "Cyclic";
            case Distribution.Block _ -> "Block";
            case Distribution.Cyclic _ -> "Cyclic";
            case Distribution.Plane _ -> "Plane";
            case Distribution.Arbitrary _ -> "Arbitrary";
        };
    }

    /** Slurm's word for a step that asked for no CPU frequency, as none here does. */
    public static String frequency(@Nullable Step step) {
        return step != null && step.spec() == null ? "0" : "Unknown";
    }
}
