package sluice.model.query;

/** What keeps a job from starting now: the first of these that applies. */
public enum Shortage {
    /** It fits now. */
    NOTHING,
    /** A limit of its account, its QOS or its array. */
    LIMIT,
    /** The nodes that are in service and open to it could never hold it. */
    NODES_IN_SERVICE,
    /** The room is free, but it would delay the reservation of a job ahead. */
    JOBS_AHEAD,
    /** The room is free, but not for all its time: an administrator has reserved it, or its own is yet to begin. */
    CALENDAR,
    LICENCES,
    MEMORY,
    /** GPUs or another generic resource. */
    GRES,
    /** CPUs, or whole nodes. */
    CPUS
}
