package sluice.node.mpi;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.fields.FieldWriter;
import sluice.model.node.NodeOrder;
import sluice.model.step.Mpi;
import sluice.node.protocol.Spec;

/** What a launch needs for the interfaces that its step is offered: variables for the tasks, and orders for the supervisor. */
public final class MpiLaunch {
    /** Where a task has its PMI socket. Scripts use the descriptors up to 9 for themselves. */
    private static final int PMI_DESCRIPTOR = 11;

    /** Settings such as PMIX_MCA_* and PMI_DEBUG are the user's own, and are not among these. */
    private static final Pattern OF_A_LAUNCH = Pattern.compile("PMI_(FD|PORT|ID|RANK|SIZE|JOBID|SPAWNED|KVSNAME)"
            + "|PMIX_(NAMESPACE|RANK|ID|HOSTNAME|VERSION|SECURITY_MODE|GDS_MODULE|PTL_MODULE|BFROP_BUFFER_TYPE"
            + "|SYSTEM_TMPDIR|SERVER_.*|DSTORE_.*)");

    /** MPICH 5 refuses to start if it sees both PMI and PMIx, unless this says which to use. */
    private static final String MPICH_CHOICE = "MPIR_CVAR_PMI_VERSION";

    private static final String PMI_1 = "1";

    private final Mpi offer;
    private final @Nullable Roster roster;

    public MpiLaunch(NodeOrder.Launch launch, Mpi offer) {
        this.offer = offer;
        roster = offer == Mpi.NONE ? null : Roster.of(launch);
    }

    /** Also removes those of an enclosing step, which would lead a library to the wrong launcher. */
    public void addShared(Map<String, String> variables) {
        if (variables.containsKey("PMI_FD")) variables.remove(MPICH_CHOICE, PMI_1);
        if (offer == Mpi.AUTO) variables.putIfAbsent(MPICH_CHOICE, PMI_1);
        variables
                .keySet()
                .removeIf(name ->
                        name.startsWith("PMI") && OF_A_LAUNCH.matcher(name).matches());
        if (roster == null || !offer.offersPmi()) return;
        variables.put("PMI_FD", Integer.toString(PMI_DESCRIPTOR));
        variables.put("PMI_SIZE", Integer.toString(roster.layout().size()));
        variables.put("PMI_JOBID", roster.layout().name());
    }

    public void addOfTask(Map<String, String> variables, int localId) {
        if (roster != null && offer.offersPmi())
            variables.put("PMI_RANK", Integer.toString(roster.ranks().get(localId)));
    }

    public Spec.Journaling journaling() {
        FieldWriter opening = roster == null ? new FieldWriter() : new Entry.Opening(roster).fields();
        return new Spec.Journaling(opening.fields(), offer.offersPmi() ? PMI_DESCRIPTOR : 0);
    }
}
