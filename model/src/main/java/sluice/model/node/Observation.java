package sluice.model.node;

import org.jspecify.annotations.Nullable;
import sluice.model.job.JobId;

/** What the controller has found out for itself. Unlike a {@link NodeReport}, none can come from another machine. */
public sealed interface Observation {
    /** The node's connection has closed. */
    record Disconnected(String node) implements Observation {}

    /** The node has missed its heartbeats. */
    record Silent(String node) implements Observation {}

    /** The node has been silent for SlurmdTimeout. */
    record Dead(String node) implements Observation {}

    record PowerProgramEnded(PowerOrder order, boolean succeeded) implements Observation {}

    /** PrologSlurmctld has run for this attempt of the job. */
    record PrologEnded(JobId job, int restarts, @Nullable String failure) implements Observation {}
}
