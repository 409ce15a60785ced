package sluice.cli.allocation;

import java.util.List;
import java.util.Optional;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.job.Job;
import sluice.model.job.JobRef;

/** Finds the one job that a step is to be in. */
public final class NamedJob {
    private NamedJob() {}

    /** A plain id means that record alone, as SLURM_JOB_ID does, and never the rest of its array. */
    public static Optional<Job> find(Cluster cluster, JobRef named) {
        if (named.tasks() == null && named.hetOffset() == null)
            return cluster.job(named.id()).map(JobView::job);
        List<JobView> matches = cluster.find(List.of(named));
        return matches.size() == 1 ? Optional.of(matches.getFirst().job()) : Optional.empty();
    }
}
