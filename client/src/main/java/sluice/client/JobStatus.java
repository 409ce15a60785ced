package sluice.client;

import java.util.Optional;

/**
 * A job at one moment. It is immutable.
 *
 * <p>A whole array is {@link JobState#PENDING} until a task has started, and then {@link JobState#RUNNING} until all have
 * ended. It ends as {@link JobState#COMPLETED} if they all did, and otherwise as the first that did not, with the worst exit
 * status of any. So does a heterogeneous job.
 */
public interface JobStatus {
    /** {@return the job's id, as {@link JobHandle#id} has it} */
    String id();

    /** {@return its state} */
    JobState state();

    /** {@return whether it is over. It then changes no more, unless somebody requeues it} */
    boolean ended();

    /** {@return whether it has ended as {@link JobState#COMPLETED}} */
    default boolean succeeded() {
        return state() == JobState.COMPLETED;
    }

    /** {@return how its script ended; empty until it has, and for a job that never started} */
    Optional<ExitStatus> exitStatus();

    /** {@return how often it has been requeued; 0 for a whole array} */
    int restarts();
}
