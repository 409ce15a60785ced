package sluice.model.dependency;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobRef;

/**
 * One condition of a dependency, and what is known of it so far.
 *
 * @param parent null for singleton
 * @param wholeArray the parent is an array, which Slurm shows as {@code ID_*}
 * @param delayMinutes the wait of {@code after:ID+MINUTES}
 * @param failed it can never hold
 * @param parentFailed some of the parent, which may be an array, has ended badly
 * @param due when that wait ends, once the parent has started
 */
@RecordBuilder
public record Condition(
        Type type,
        @Nullable JobRef parent,
        boolean wholeArray,
        int delayMinutes,
        boolean failed,
        boolean parentFailed,
        @Nullable Instant due)
        implements ConditionBuilder.With {

    public enum Type {
        AFTER,
        AFTERANY,
        AFTERBURSTBUFFER,
        AFTERCORR,
        AFTERNOTOK,
        AFTEROK,
        SINGLETON;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Condition of(Type type, @Nullable JobRef parent, int delayMinutes) {
        return new Condition(type, parent, false, delayMinutes, false, false, null);
    }

    /** As it is written on a command line. */
    @Override
    public String toString() {
        return type.word()
                + (parent == null ? "" : ":" + parent)
                + (wholeArray ? "_*" : "")
                + (delayMinutes > 0 ? "+" + delayMinutes : "");
    }
}
