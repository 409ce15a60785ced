package sluice.model.step;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.BlobId;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobState;
import sluice.model.resource.Totals;

/**
 * A step that was started.
 *
 * @param spec null for the batch step, which its job describes; so is {@code environment}
 * @param unfinished the nodes that have yet to report its end
 * @param exit the worst so far; {@code usage} likewise covers the nodes that have reported
 * @param stop why it was told to stop, if it was
 * @param cancelledBy the uid of whoever cancelled it alone, and not with its job
 * @param cause the first that a node has given of what went wrong
 */
@RecordBuilder
public record Step(
        StepKey key,
        @Nullable StepSpec spec,
        @Nullable BlobId environment,
        List<StepShare> shares,
        Instant started,
        List<String> unfinished,
        ExitStatus exit,
        Usage usage,
        @Nullable StopCause stop,
        @Nullable Integer cancelledBy,
        @Nullable String cause,
        @Nullable Ending ending)
        implements StepBuilder.With {

    public static Step starting(
            StepKey key, @Nullable StepSpec spec, @Nullable BlobId environment, List<StepShare> shares, Instant now) {
        List<String> nodes = shares.stream().map(StepShare::node).toList();
        return new Step(
                key, spec, environment, shares, now, nodes, ExitStatus.SUCCESS, Usage.NONE, null, null, null, null);
    }

    public String name() {
        return spec == null ? "batch" : spec.name();
    }

    public JobState state() {
        return ending == null ? JobState.RUNNING : ending.state();
    }

    public List<String> nodes() {
        return shares.stream().map(StepShare::node).toList();
    }

    public Totals totals() {
        return Totals.of(shares.stream().map(StepShare::resources).toList());
    }

    /** Whether it holds its resources against the job's other steps. */
    public boolean holdsResources() {
        return spec != null && spec.kind() == StepSpec.Kind.TASKS && !spec.overlap();
    }

    public Duration elapsed(Instant now) {
        Instant until = ending == null ? now : ending.at();
        return Duration.ofSeconds(Math.max(0, until.getEpochSecond() - started.getEpochSecond()));
    }

    /** The batch step is one task, however many its node has room for. */
    public int tasks() {
        return spec == null ? 1 : totals().tasks();
    }
}
