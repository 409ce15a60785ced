package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who may use a partition. An empty list of what is allowed allows all. Accounts and QOS are in lower case. */
@RecordBuilder
public record Admittance(
        List<String> allowAccounts,
        List<String> denyAccounts,
        List<String> allowQos,
        List<String> denyQos,
        List<String> allowGroups,
        boolean rootOnly,
        @Nullable Boolean disableRootJobs)
        implements AdmittanceBuilder.With {
    public static final Admittance ALL =
            new Admittance(List.of(), List.of(), List.of(), List.of(), List.of(), false, null);

    /** As the partition says, or else as the cluster does. */
    public boolean refusesRoot(Access cluster) {
        return disableRootJobs != null ? disableRootJobs : cluster.disableRootJobs();
    }
}
