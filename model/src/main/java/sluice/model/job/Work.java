package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.user.ProcessLimit;

/** What a job does with its allocation. */
public sealed interface Work {
    /**
     * Runs a script on its first node. The three files are name patterns, relative to the job's directory.
     *
     * @param command the script's absolute path; null for --wrap or standard input
     * @param error null to share {@code output}'s file
     * @param loginEnvironment start from the variables of the owner's login shell, as --export=NONE does
     */
    @RecordBuilder
    record Batch(
            @Nullable String command,
            List<String> arguments,
            String input,
            String output,
            @Nullable String error,
            boolean append,
            boolean loginEnvironment,
            int umask,
            List<ProcessLimit> limits)
            implements Work, WorkBatchBuilder.With {}

    /**
     * Holds it for the steps of srun or salloc.
     *
     * @param attended it lasts only as long as that command; false for salloc --no-shell
     * @param command the program that srun runs; null for salloc
     */
    record Interactive(boolean attended, @Nullable String command) implements Work {
        public Interactive(boolean attended) {
            this(attended, null);
        }
    }
}
