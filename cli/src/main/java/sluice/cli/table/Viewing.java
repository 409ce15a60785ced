package sluice.cli.table;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Context;
import sluice.cli.terminal.Invocation;
import sluice.model.config.ClusterConfig;
import sluice.model.job.ArrayPart;
import sluice.model.size.SizeStyle;
import sluice.model.text.Digits;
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
    private static final int USUAL_TASK_LIST_LENGTH = 64;
    private static final String MORE = "...";

    public static Viewing of(Context context, SizeStyle sizes, boolean expandPatterns) {
        Invocation invocation = context.invocation();
        long length = invocation.variable("SLURM_BITSTR_LEN").map(Digits::value).orElse(Digits.NOT_A_NUMBER);
        return new Viewing(
                context.clock().instant(),
                TimeStyle.of(invocation.environment()),
                sizes,
                context.cluster().config(),
                length < 0 ? USUAL_TASK_LIST_LENGTH : (int) Math.min(length, Integer.MAX_VALUE),
                expandPatterns);
    }

    public String time(@Nullable Instant time, String otherwise) {
        return time == null ? otherwise : times.format(time, now);
    }

    /** An array's tasks with its throttle, such as {@code 1-9%2}; a long list ends in dots. */
    public String taskList(ArrayPart array) {
        String list = array.indices().format();
        if (taskListLength > MORE.length() && list.length() > taskListLength - MORE.length()) {
            list = list.substring(0, taskListLength - MORE.length() - 1) + MORE;
        }
        return array.throttle() > 0 ? list + "%" + array.throttle() : list;
    }
}
