package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.resource.Resources;

/**
 * What a job asks for. Admission fills in the cluster's defaults.
 *
 * @param workDirectory an absolute path
 * @param partitions empty, when submitted, for the default
 * @param requeue null, when submitted, for the cluster's default
 * @param killOnInvalidDependency null for the cluster's default
 * @param survivesNodeFailure --no-kill: it goes on without a node that fails
 * @param samplingInterval --acctg-freq; null for the cluster's default, zero for no sampling
 */
@RecordBuilder
public record JobSpec(
        String name,
        String workDirectory,
        Origin origin,
        Labels labels,
        List<String> partitions,
        Resources resources,
        Timing timing,
        int nice,
        Standing standing,
        @Nullable Boolean requeue,
        @Nullable Boolean killOnInvalidDependency,
        boolean survivesNodeFailure,
        Mail mail,
        @Nullable Duration samplingInterval,
        Work work)
        implements JobSpecBuilder.With {

    /** A job that asks for nothing in particular. */
    public static JobSpec plain(String name, Origin origin, Work work) {
        return new JobSpec(
                name,
                origin.directory(),
                origin,
                Labels.NONE,
                List.of(),
                Resources.NONE,
                Timing.NONE,
                0,
                Standing.ORDINARY,
                null,
                null,
                false,
                Mail.NONE,
                null,
                work);
    }

    public boolean mayRequeue() {
        return Boolean.TRUE.equals(requeue);
    }
}
