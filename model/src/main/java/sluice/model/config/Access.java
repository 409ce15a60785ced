package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What users may see and do, and what their jobs inherit.
 *
 * @param administrator the name of a user who is one, besides root and the cluster's owner: SlurmUser
 * @param propagatedLimits Linux's numbers for the resource limits that a job takes from its submitter
 */
@RecordBuilder
public record Access(
        Set<Access.Private> privateData,
        @Nullable String administrator,
        boolean disableRootJobs,
        Set<Integer> propagatedLimits)
        implements AccessBuilder.With {
    /** The names of the limits, each at Linux's number for it. */
    public static final List<String> LIMIT_NAMES =
            List.of("CPU", "FSIZE", "DATA", "STACK", "CORE", "RSS", "NPROC", "NOFILE", "MEMLOCK", "AS");

    public static final Access DEFAULTS = new Access(Set.of(), null, false, Set.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));

    /** What only its owner and administrators may see. */
    public enum Private {
        ACCOUNTS,
        JOBS,
        NODES,
        PARTITIONS,
        RESERVATIONS,
        USAGE,
        USERS
    }

    public Access {
        privateData = Set.copyOf(privateData);
        propagatedLimits = Set.copyOf(propagatedLimits);
    }

    public boolean hides(Private data) {
        return privateData.contains(data);
    }
}
