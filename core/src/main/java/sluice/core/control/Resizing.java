package sluice.core.control;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import sluice.core.lifecycle.Shrinking;
import sluice.model.command.JobUpdate;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** What NumNodes and NodeList mean for a job that has started: it keeps those nodes, and gives up the rest. */
final class Resizing {
    private Resizing() {}

    /** Empty if the update names no size, or the size that the job has. */
    static List<String> nodesToRelease(Job job, Run run, JobUpdate update) {
        List<String> held = run.staying().nodeNames();
        Set<String> kept = Set.copyOf(Objects.requireNonNullElse(update.requiredNodes(), held));
        int count = Objects.requireNonNullElse(update.minNodes(), kept.size());
        if (count > kept.size() || !Set.copyOf(held).containsAll(kept)) {
            throw new Refused(
                    Code.JOB_NOT_PENDING,
                    "Job " + job.displayId() + " has started, so it can give up nodes but gain none.",
                    "Requeue it, or submit it anew.");
        }
        var released = new LinkedHashSet<>(held);
        held.stream().filter(kept::contains).limit(count).forEach(released::remove);
        if (!released.isEmpty() && !Shrinking.canSpare(job, released)) {
            throw new Refused(
                    Code.INVALID_NODE_NAME,
                    "Job " + job.displayId() + " is ending, or could not go on without " + held.getFirst() + ".",
                    "Keep that node, or end the job with scancel.");
        }
        return List.copyOf(released);
    }
}
