package sluice.model.step;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Where the streams of a step's tasks go.
 *
 * @param error null to go where {@code output} goes
 * @param label put the rank before each line
 * @param unbuffered pass output on as it comes, and not in whole lines
 * @param pty give task 0 a terminal of this size, and no other task any stream
 */
@RecordBuilder
public record Stdio(
        Route input,
        Route output,
        @Nullable Route error,
        boolean append,
        boolean label,
        boolean unbuffered,
        @Nullable WindowSize pty)
        implements StdioBuilder.With {
    public static final Stdio RELAYED = new Stdio(new Route.All(), new Route.All(), null, false, false, false, null);

    public sealed interface Route {
        /** Between every task and srun. */
        record All() implements Route {}

        /** Between this task and srun; the others have /dev/null. */
        record Task(int rank) implements Route {}

        record None() implements Route {}

        /** A name pattern, relative to the step's directory, opened on the node as the user. */
        record File(String pattern) implements Route {}
    }

    public record WindowSize(int rows, int columns) {}
}
