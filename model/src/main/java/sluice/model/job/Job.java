package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.BlobId;
import sluice.model.dependency.Dependency;
import sluice.model.output.FilePattern;
import sluice.model.resource.Totals;
import sluice.model.step.StepId;
import sluice.model.text.FilePaths;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;

/**
 * One attempt of a job. A requeue ends this record and makes another, with the same id and one more restart.
 *
 * @param dependency the conditions that are not yet met
 * @param eligible since when nothing but a lack of resources holds it back, or when its begin time falls
 * @param leastNodes the fewest nodes on which its request fits
 * @param script set for a batch job, as is {@code environment}
 */
@RecordBuilder
public record Job(
        JobId id,
        int restarts,
        User owner,
        JobSpec spec,
        @Nullable ArrayPart array,
        @Nullable HetPart het,
        Dependency dependency,
        Instant submitted,
        @Nullable Instant eligible,
        int leastNodes,
        @Nullable BlobId script,
        @Nullable BlobId environment,
        Phase phase)
        implements JobBuilder.With {

    /** The id that names its whole array or heterogeneous job, else its own. */
    public JobId family() {
        if (array != null) return array.id();
        return het != null ? het.leader() : id;
    }

    /** Its id as users see it: {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}. */
    public String displayId() {
        if (array != null) return array.id() + (array.folded() ? "_[" + array.format() + "]" : "_" + array.format());
        return het != null ? het.leader() + "+" + het.offset() : id.toString();
    }

    /** The same, with a long list of waiting tasks cut short: see {@link ArrayPart#format(int)}. */
    public String displayId(int maxListLength) {
        return array != null && array.folded() ? array.id() + "_[" + array.format(maxListLength) + "]" : displayId();
    }

    /** Its index, if it is a single task of an array. */
    public @Nullable Integer arrayTask() {
        return array == null || array.folded() ? null : array.indices().first();
    }

    /** How many jobs this record stands for. */
    public int count() {
        return array == null ? 1 : array.indices().size();
    }

    public JobState state() {
        return switch (phase) {
            case Phase.Pending _ -> JobState.PENDING;
            case Phase.Running(Run run) -> run.configuring() ? JobState.CONFIGURING : JobState.RUNNING;
            case Phase.Suspended _ -> JobState.SUSPENDED;
            case Phase.Stopping _ -> JobState.COMPLETING;
            case Phase.Ended ended -> ended.ending().state();
        };
    }

    public boolean hasEnded() {
        return phase instanceof Phase.Ended;
    }

    /** Whether it has its allocation, and cannot begin yet. */
    public boolean configuring() {
        Run run = run();
        return run != null && run.configuring() && ending() == null;
    }

    public boolean awaits(Run.Awaited what) {
        Run run = run();
        return run != null && run.awaiting().contains(what) && ending() == null;
    }

    public Hold hold() {
        return phase instanceof Phase.Pending pending ? pending.hold() : Hold.NONE;
    }

    public @Nullable Run run() {
        return switch (phase) {
            case Phase.Pending _ -> null;
            case Phase.Running running -> running.run();
            case Phase.Suspended suspended -> suspended.run();
            case Phase.Stopping stopping -> stopping.run();
            case Phase.Ended ended -> ended.run();
        };
    }

    /** The job in the same phase, with this in place of the run that it has. */
    public Job withRun(Run run) {
        return withPhase(
                switch (phase) {
                    case Phase.Pending _ -> throw new IllegalStateException("job " + id + " has not started");
                    case Phase.Running _ -> new Phase.Running(run);
                    case Phase.Suspended suspended ->
                        new Phase.Suspended(run, suspended.since(), suspended.byScheduler());
                    case Phase.Stopping stopping -> new Phase.Stopping(run, stopping.ending(), stopping.requeueAs());
                    case Phase.Ended ended -> new Phase.Ended(run, ended.ending());
                });
    }

    public @Nullable Ending ending() {
        return switch (phase) {
            case Phase.Pending _, Phase.Running _, Phase.Suspended _ -> null;
            case Phase.Stopping stopping -> stopping.ending();
            case Phase.Ended ended -> ended.ending();
        };
    }

    public Work.@Nullable Batch batch() {
        return spec.work() instanceof Work.Batch batch ? batch : null;
    }

    /** Where it runs or ran, else all that it may run in, joined by commas. */
    public String partition() {
        Run run = run();
        if (run != null) return run.allocation().partition();
        List<String> names = spec.partitions();
        return names.size() == 1 ? names.getFirst() : String.join(",", names);
    }

    /** The nodes that it has or had. */
    public List<String> nodes() {
        Run run = run();
        return run == null ? List.of() : run.allocation().nodeNames();
    }

    /** The least that it asks for. */
    public Totals requested() {
        return spec.resources().least(leastNodes);
    }

    /** What it was given, else what it asks for. */
    public Totals size() {
        Run run = run();
        return run == null ? requested() : run.allocation().totals();
    }

    /** Time run, in whole seconds between the times that users see. */
    public Duration elapsed(Instant now) {
        Run run = run();
        if (run == null || run.configuring()) return Duration.ZERO;
        Ending ending = ending();
        Instant until =
                phase instanceof Phase.Suspended suspended ? suspended.since() : ending != null ? ending.at() : now;
        long seconds = until.getEpochSecond()
                - run.started().getEpochSecond()
                - run.suspendedFor().toSeconds();
        return Duration.ofSeconds(Math.max(0, seconds));
    }

    /** When its time limit falls, if it has started and has one. */
    public @Nullable Instant limitFalls() {
        Run run = run();
        TimeLimit limit = spec.timing().limit();
        if (run == null || limit.isUnlimited()) return null;
        return run.started().plus(run.suspendedFor()).plus(limit.duration());
    }

    public @Nullable Instant preemptedAt() {
        Run run = run();
        return run == null || run.preempted() == null ? null : run.preempted().at();
    }

    /** When it is stopped for a job that has preempted it, if one has. */
    public @Nullable Instant graceEnds() {
        Run run = run();
        return run == null || run.preempted() == null ? null : run.preempted().graceEnds();
    }

    /** Whether it is being stopped, or has been given notice. */
    public boolean isLeaving() {
        return ending() != null || graceEnds() != null;
    }

    /** When its time limit falls or its grace time ends, whichever is first. */
    public @Nullable Instant latestEnd() {
        Instant limit = limitFalls();
        Instant grace = graceEnds();
        return limit == null || (grace != null && grace.isBefore(limit)) ? grace : limit;
    }

    /** Whether it is suspended until the scheduler gives it its CPUs back. */
    public boolean awaitsCpus() {
        return phase instanceof Phase.Suspended suspended && suspended.byScheduler();
    }

    /** A file name pattern of its batch script, as the absolute path that it stands for. */
    public String batchFile(String pattern) {
        List<String> nodes = nodes();
        var values = patternValues(StepId.BATCH.toString(), nodes.isEmpty() ? "%N" : nodes.getFirst(), 0, 0);
        return FilePaths.resolve(spec.workDirectory(), FilePattern.expand(pattern, values));
    }

    /** What the letters of a file name pattern stand for in one task of this job. */
    public FilePattern.Values patternValues(String step, String node, int nodeIndex, int task) {
        int arrayJobId = array == null ? id.value() : array.id().value();
        return new FilePattern.Values(
                id.value(), arrayJobId, arrayTask(), spec.name(), owner.name(), step, node, nodeIndex, task);
    }
}
