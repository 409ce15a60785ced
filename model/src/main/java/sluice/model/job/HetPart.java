package sluice.model.job;

/** A job's place in a heterogeneous job, whose components have consecutive ids from the leader's on. */
public record HetPart(JobId leader, int offset, int size) {}
