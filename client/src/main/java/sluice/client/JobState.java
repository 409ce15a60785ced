package sluice.client;

/** Where a job stands, in Slurm's words. */
public enum JobState {
    /** It waits: for resources, for other jobs, for its time, or to be released. */
    PENDING,
    /** It has its nodes, which are not ready yet. */
    CONFIGURING,
    /** It runs. */
    RUNNING,
    /** Its processes are stopped, and will go on. */
    SUSPENDED,
    /** Its processes are being ended. */
    COMPLETING,
    /** An attempt is over, for whatever reason, and the job is about to be {@link #PENDING} again. */
    REQUEUED,
    /** It ended with the exit code 0. */
    COMPLETED,
    /** It ended with another exit code, or by a signal. */
    FAILED,
    /** Somebody cancelled it, or a dependency could no longer be met. */
    CANCELLED,
    /** It reached its time limit. */
    TIMEOUT,
    /** It used more memory than it had asked for. */
    OUT_OF_MEMORY,
    /** A node failed under it. */
    NODE_FAIL,
    /** It had to give way to another job. */
    PREEMPTED,
    /** Its nodes did not come up. */
    BOOT_FAIL,
    /** It could no longer finish by its deadline. */
    DEADLINE,
    /** A state of a newer cluster. {@link JobStatus#ended} still tells whether the job is over. */
    UNKNOWN
}
