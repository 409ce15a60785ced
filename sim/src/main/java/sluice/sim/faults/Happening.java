package sluice.sim.faults;

/** What is counted, to show that the schedules are not idle. */
public enum Happening {
    SUBMISSIONS,
    EXECUTIONS,
    REQUEUES,
    PREEMPTIONS,
    SUSPENSIONS,
    RESERVED_RUNS,
    /** Starts that were checked against the reservation of a job ahead. */
    OVERTAKINGS,
    CONTROLLER_CRASHES,
    FAILOVERS,
    STRUCK_COMMITS,
    AGENT_CRASHES,
    REBOOTS,
    CUTS,
    CLOCK_JUMPS
}
