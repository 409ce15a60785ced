package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import sluice.model.array.IndexSet;

/**
 * A record's place in an array. Waiting tasks share one folded record, which at first has the array's id. A task gets a
 * record and an id of its own when it starts or is singled out, and the last one inherits the folded record's.
 *
 * @param indices the tasks that this record stands for: exactly one unless it is folded
 * @param throttle how many of the array's tasks may run at once; 0 for any number
 */
@RecordBuilder
public record ArrayPart(JobId id, IndexSet indices, boolean folded, int throttle, Shape shape)
        implements ArrayPartBuilder.With {

    /** The whole array as it was submitted. */
    public record Shape(int count, int min, int max, int step) {}

    /** As Slurm shows it without brackets: {@code 3}, or {@code 1-9%2}. */
    public String format() {
        return folded && throttle > 0 ? indices.format() + "%" + throttle : indices.format();
    }
}
