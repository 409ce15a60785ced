package sluice.model.step;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

/**
 * What srun asks for within a job. What {@code resources} leaves out is taken from the job, so a step that gives
 * nothing has all of the job's nodes and tasks.
 *
 * @param exact take only the CPUs that its tasks need, and not all that the job has on its nodes
 * @param overlap neither wait for other steps' resources nor hold any against them
 * @param relative start at this node of the job, counted from 0
 */
@RecordBuilder
public record StepSpec(
        String name,
        Kind kind,
        Resources resources,
        boolean exact,
        boolean overlap,
        @Nullable Integer relative,
        TimeLimit limit,
        String commandLine,
        Program program)
        implements StepSpecBuilder.With {

    public enum Kind {
        TASKS,
        /** --external-launcher: overlaps, and sees all that the job has on its nodes. */
        LAUNCHER,
        /** One task a node, for sbcast: overlaps, takes no step number and is never listed. */
        TRANSFER
    }
}
