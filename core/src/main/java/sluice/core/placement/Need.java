package sluice.core.placement;

/**
 * The least that a node must have free to be of any use to a job. It lets indexes pass over nodes; one that has this much
 * may still not do.
 *
 * @param vacancy no other job may be running there
 */
public record Need(long cpus, long memoryMiB, long gpus, boolean vacancy) {}
