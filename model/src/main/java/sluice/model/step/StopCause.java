package sluice.model.step;

/** Why a step did not run to its own end. Unless said, its tasks get SIGTERM, and SIGKILL after KillWait. */
public enum StopCause {
    CANCELLED,
    TIME_LIMIT,
    REQUEUE,
    PREEMPTED,
    NODE_FAILURE,
    /** The job's script or allocation ended while the step still ran. */
    JOB_ENDED,
    /** SIGKILL at once. */
    KILLED,
    /** Its srun is dead: SIGKILL at once, and its output has nowhere to go. */
    ABANDONED,
    /** Only reported: somebody else ended its supervisor with a signal, as a machine that shuts down does. */
    INTERRUPTED,
    /** Only reported: it was claimed, but left neither a supervisor nor an exit record. */
    LOST
}
