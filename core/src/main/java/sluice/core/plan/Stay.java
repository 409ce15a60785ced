package sluice.core.plan;

import sluice.model.job.JobId;

/** What one job takes of a {@link Timeline}, and when. It is compared by identity. */
final class Stay {
    /** A job that is past its limit is still there, and is expected to leave at any moment. */
    private static final long OVERDUE_MILLIS = 1_000;

    final JobId job;
    final int uid;
    /** It lets no other user's job onto the node. */
    final boolean ownerOnly;

    final long[] amounts;
    final long from;
    private long until;

    Stay(JobId job, int uid, boolean ownerOnly, long[] amounts, long from, long until) {
        this.job = job;
        this.uid = uid;
        this.ownerOnly = ownerOnly;
        this.amounts = amounts;
        this.from = from;
        this.until = until;
    }

    long until() {
        return until;
    }

    boolean overlaps(long start, long end) {
        return from < end && until > start;
    }

    /** For a job that is still running when it was expected to be gone. */
    void prolong(long now) {
        until = now + OVERDUE_MILLIS;
    }

    /** The same job for the same time, with other amounts. */
    Stay taking(long[] other) {
        return new Stay(job, uid, false, other, from, until);
    }
}
