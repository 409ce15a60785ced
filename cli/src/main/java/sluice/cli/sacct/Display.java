package sluice.cli.sacct;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.size.SizeStyle;
import sluice.model.time.TimeStyle;

/**
 * How one run of sacct shows what it found.
 *
 * @param clip the window to which -T cuts times
 * @param maxTaskListLength the longest list of waiting tasks that an id may hold; 0 for any
 */
record Display(
        ClusterConfig config,
        Instant now,
        TimeStyle times,
        SizeStyle sizes,
        @Nullable Window clip,
        boolean expandPatterns,
        int maxTaskListLength) {
    String time(@Nullable Instant time) {
        return time == null ? "Unknown" : times.format(time, now);
    }
}
