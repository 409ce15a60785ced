package sluice.model.step;

import sluice.model.job.JobId;

/** Names one step of one attempt of a job. It is launched at most once on each of its nodes. */
public record StepKey(JobId job, int restarts, StepId step) {
    @Override
    public String toString() {
        return job + "." + step;
    }
}
