package sluice.cli.squeue;

import java.util.Optional;
import sluice.model.job.ArrayPart;
import sluice.model.job.HetPart;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Refused;

/** Job ids on the command lines of squeue, scancel and scontrol, each of which has its own words for a bad one. */
public final class JobRefs {
    public static final String FORMS = "Write a job as 12, 12_3, 12_[1-4] or 12+1.";

    private JobRefs() {}

    /** Empty if the text is not an id; no job has the id 0. */
    public static Optional<JobRef> read(String text) {
        try {
            return Optional.of(JobRef.parse(text)).filter(ref -> ref.id().value() > 0);
        } catch (Refused malformed) {
            return Optional.empty();
        }
    }

    /** Names this record alone, even if its id is also that of its whole array or heterogeneous job. */
    public static JobRef exactly(Job job) {
        ArrayPart array = job.array();
        if (array != null) return new JobRef(array.id(), array.indices(), null, null);
        HetPart het = job.het();
        return het == null || job.run() == null
                ? JobRef.of(job.family())
                : new JobRef(het.leader(), null, het.offset(), null);
    }
}
