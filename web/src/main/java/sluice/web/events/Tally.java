package sluice.web.events;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.web.jobs.JobJson;

/** Makes one state of the records that an id names, which for an array may be a million, and keeps only the first. */
final class Tally {
    private final JobRef ref;
    private final Job first;
    private final boolean whole;
    private boolean started;
    private boolean live;
    private JobState outcome = JobState.COMPLETED;
    private @Nullable ExitStatus worst;

    Tally(JobRef ref, Job first) {
        this.ref = ref;
        this.first = first;
        whole = (first.array() != null || first.het() != null) && ref.equals(JobRef.of(first.family()));
    }

    void add(Job job) {
        started |= job.run() != null;
        live |= !job.hasEnded();
        if (!(job.phase() instanceof Phase.Ended end)) return;
        if (outcome == JobState.COMPLETED) outcome = job.state();
        ExitStatus exit = end.ending().exit();
        if (end.run() != null) worst = worst == null ? exit : worst.worse(exit);
    }

    /** An array whose live tasks all wait may have had others that ran. */
    boolean needsEndedRecords() {
        return whole && !started;
    }

    /** Empty for the inner id of some waiting tasks, which names no lasting thing. */
    Optional<States.StateJson> state() {
        boolean asAsked = whole || ref.tasks() != null;
        if (!asAsked && first.array() != null && first.arrayTask() == null) return Optional.empty();
        JobState ofWhole = !live ? outcome : started ? JobState.RUNNING : JobState.PENDING;
        return Optional.of(new States.StateJson(
                asAsked ? ref.toString() : first.displayId(),
                Integer.toUnsignedLong(first.owner().uid()),
                whole,
                whole ? ofWhole : first.state(),
                whole ? 0 : first.restarts(),
                live || worst == null ? null : JobJson.Exit.of(worst),
                !live));
    }
}
