package sluice.core.responsive;

import sluice.model.job.Job;
import sluice.model.responsive.RecentRuns;
import sluice.model.responsive.RecentRuns.Sample;

/**
 * What a waiting job's run is likely to be: a weighted mean of its owner's last runs, and of half its limit. Two means are
 * needed, because a job that either fails at once or runs for a day is costly to run and yet hurt badly by waiting.
 *
 * @param seconds the mean run time
 * @param urgency the mean of 1 / run time, which is the slowdown that a second of waiting adds
 */
record Expectation(double seconds, double urgency) {
    /** As in the definition of slowdown. */
    private static final double LEAST_RUN_SECONDS = 10;

    /** What stands in for the limit of a job without one. */
    private static final double OPEN_LIMIT_SECONDS = 7200;

    /** The weights are relative to that of the user's last run, if it was of a job just like this. */
    private static final double LIMIT_WEIGHT = 0.2;

    private static final double EACH_OLDER = 0.8;
    private static final double OTHER_LIMIT = 1 / 8.0;
    private static final double OTHER_SIZE = 1 / 3.0;
    private static final double OTHER_NAME = 1 / 3.0;

    static Expectation of(Job job, RecentRuns past) {
        Sample asked = Sample.of(job, 0);
        double limit = (double) asked.limitSeconds();
        double guess = (job.spec().timing().limit().isUnlimited() ? OPEN_LIMIT_SECONDS : limit) / 2;
        double weights = LIMIT_WEIGHT;
        double seconds = LIMIT_WEIGHT * guess;
        double urgency = LIMIT_WEIGHT / Math.max(guess, LEAST_RUN_SECONDS);
        double recency = 1;
        for (Sample run : past.runs()) {
            double weight = recency * likeness(run, asked);
            double length = Math.min((double) run.seconds(), limit);
            weights += weight;
            seconds += weight * length;
            urgency += weight / Math.max(length, LEAST_RUN_SECONDS);
            recency *= EACH_OLDER;
        }
        return new Expectation(seconds / weights, urgency / weights);
    }

    private static double likeness(Sample one, Sample other) {
        return (one.limitSeconds() == other.limitSeconds() ? 1 : OTHER_LIMIT)
                * (one.cpus() == other.cpus() && one.gpus() == other.gpus() ? 1 : OTHER_SIZE)
                * (one.name() == other.name() ? 1 : OTHER_NAME);
    }
}
