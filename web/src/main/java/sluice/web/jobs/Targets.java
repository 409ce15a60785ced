package sluice.web.jobs;

import java.util.List;
import java.util.Optional;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.web.route.Call;
import sluice.web.route.Problem;

/** The jobs that a path's {@code {id}} names. */
public final class Targets {
    public static final String ID = "id";

    private Targets() {}

    public static JobRef of(Call call) {
        String text = call.http().pathParam(ID);
        try {
            JobRef ref = JobRef.parse(text);
            if (ref.step() == null) return ref;
        } catch (Refused _) {
            // Its own words would offer steps too.
        }
        throw Problem.bad(ID, Excerpt.of(text) + " is not a job id. Write it as 12, 12_3 or 12+1.");
    }

    /** The latest attempt of the one record. One that the caller may not see does not exist. */
    public static JobView record(Cluster cluster, JobRef ref) {
        if (ref.tasks() != null && ref.tasks().size() > 1)
            throw Problem.bad(ID, "Name one task, or list several with /api/v1/jobs?id=.");
        Optional<JobView> found = ref.equals(JobRef.of(ref.id()))
                ? cluster.job(ref.id())
                : cluster.find(List.of(ref)).stream().findFirst();
        return found.orElseThrow(() ->
                Problem.of(new Refusal(Code.INVALID_JOB_ID, "There is no job " + ref + ".", "Check its id."), ID));
    }
}
