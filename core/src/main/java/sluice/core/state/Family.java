package sluice.core.state;

import sluice.model.job.JobId;

/**
 * The live records of an array or a heterogeneous job.
 *
 * @param active how many of them hold resources
 */
public record Family(IdMap<JobId> members, int active) {
    static final Family NONE = new Family(IdMap.empty(), 0);
}
