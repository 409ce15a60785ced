package sluice.core.lifecycle;

import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** The refusals that several verbs share. */
public final class Refusals {
    private Refusals() {}

    /** For a target that matches no live job; {@code ifEnded} is Slurm's code, which differs from verb to verb. */
    public static Refused notLive(Snapshot cluster, JobRef ref, Code ifEnded) {
        if (!cluster.issued(ref.id())) {
            return new Refused(
                    Code.INVALID_JOB_ID, "There has never been a job " + ref + ".", "squeue lists the live jobs.");
        }
        return new Refused(
                ifEnded,
                "Job " + ref + " is neither waiting nor running.",
                "sacct -j " + ref.id() + " shows how it ended.");
    }

    public static Refused notYours(Job job) {
        return new Refused(
                Code.ACCESS_DENIED,
                "Job " + job.displayId() + " belongs to another user.",
                "Ask its owner or an administrator.");
    }

    public static Refused administratorsOnly(String what) {
        return new Refused(Code.ACCESS_DENIED, "Only an administrator may " + what + ".", "Ask one.");
    }

    public static Refused stillWaiting(Job job) {
        return new Refused(Code.JOB_PENDING, "Job " + job.displayId() + " has not started.", "Try again when it runs.");
    }

    public static Refused ending(Job job) {
        return new Refused(Code.ALREADY_DONE, "Job " + job.displayId() + " is ending.", "Submit a new job.");
    }

    public static Refused unknownNode(String name) {
        return new Refused(Code.INVALID_NODE_NAME, "There is no node '" + name + "'.", "sinfo -N lists the nodes.");
    }

    public static Refused unknownPartition(String name) {
        return new Refused(
                Code.INVALID_PARTITION, "There is no partition '" + name + "'.", "sinfo lists the partitions.");
    }
}
