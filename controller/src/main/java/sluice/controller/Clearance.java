package sluice.controller;

import java.util.List;
import java.util.Locale;
import sluice.api.JobView;
import sluice.core.lifecycle.Refusals;
import sluice.model.config.Access;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.user.Caller;

/** What one visitor may read, as {@link Authorisation} is what they may change. Each answer holds for that moment. */
record Clearance(Visitor visitor, Reads reads) {
    Privacy privacy() {
        return new Privacy(visitor.believed(), hides(Access.Private.JOBS));
    }

    /** For a job's script, environment and live usage. */
    Job privateJob(JobId id) {
        Caller caller = visitor.vouchedFor();
        Job job = privacy()
                .of(reads.job(id))
                .map(JobView::job)
                .orElseThrow(() -> Refusals.notLive(reads.cluster(), JobRef.of(id), Code.INVALID_JOB_ID));
        if (!caller.mayControl(job.owner())) throw Refusals.notYours(job);
        return job;
    }

    /** For a step's streams. A prolog or an epilog is a step of its job too, but runs as the daemon's user. */
    void checkMayReach(StepKey step) {
        privateJob(step.job());
        if (step.step().isHook())
            throw new Refused(Code.ACCESS_DENIED, "That is the site's prolog or epilog.", "Name a step of the job.");
    }

    List<Step> visible(JobId id, List<Step> steps) {
        if (steps.isEmpty() || visitor.believed().administrator()) return steps;
        return reads.job(id).map(view -> privacy().steps(view.job(), steps)).orElse(List.of());
    }

    void checkVisible(Access.Private data) {
        if (!hides(data)) return;
        throw Refusals.administratorsOnly(
                "see this, since PrivateData has " + data.name().toLowerCase(Locale.ROOT));
    }

    boolean hides(Access.Private data) {
        return reads.cluster().config().access().hides(data)
                && !visitor.believed().administrator();
    }
}
