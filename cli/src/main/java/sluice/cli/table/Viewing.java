package sluice.cli.table;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.terminal.Invocation;
import sluice.model.config.ClusterConfig;
import sluice.model.job.ArrayPart;
import sluice.model.size.SizeStyle;
import sluice.model.time.TimeStyle;

/**
 * How one caller sees values at one moment.
 *
 * @param taskListLength SLURM_BITSTR_LEN: the room for an array's list of tasks; 0 for no limit
 * @param expandPatterns show output files with their patterns filled in
 */
public record Viewing(
        Instant now,
        TimeStyle times,
        SizeStyle sizes,
        ClusterConfig config,
        int taskListLength,
        boolean expandPatterns) {

    public static Viewing of(Context context, SizeStyle sizes, boolean expandPatterns) {
        Invocation invocation = context.invocation();
        return new Viewing(
                context.clock().instant(),
                TimeStyle.of(invocation.environment()),
                sizes,
                context.cluster().config(),
                ArrayPart.maxListLength(invocation.environment()),
                expandPatterns);
    }

    public String time(@Nullable Instant time, String otherwise) {
        return time == null ? otherwise : times.format(time, now);
    }

    /** An array's tasks with its throttle, such as {@code 1-9%2}; a long list ends in dots. */
    public String taskList(ArrayPart array) {
        return array.format(taskListLength);
    }
}
