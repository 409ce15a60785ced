package sluice.sim.replay;

import java.util.List;

/**
 * When the jobs of a log ran.
 *
 * @param cpus the machine's; 0 if not known
 * @param unserved the jobs that it refused or never started
 */
public record Schedule(String name, long cpus, List<Served> jobs, List<Omissions.Omission> unserved) {
    /**
     * Times are in seconds.
     *
     * @param waited all the time before its end that was not its last run, so suspensions and lost attempts too
     */
    public record Served(LoggedJob job, long waited, long ran, long cpus) {
        /** Shorter runs count as this long, so that a few instant jobs do not decide the mean. */
        private static final double LEAST_RUN_SECONDS = 10;

        public long started() {
            return job.submitted() + waited;
        }

        public long ended() {
            return started() + ran;
        }

        public double slowdown() {
            return Math.max(1, (waited + ran) / Math.max((double) ran, LEAST_RUN_SECONDS));
        }
    }
}
