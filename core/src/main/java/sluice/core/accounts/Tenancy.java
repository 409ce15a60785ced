package sluice.core.accounts;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sluice.model.account.Amounts;
import sluice.model.job.Job;
import sluice.model.job.JobState;

/** A job that holds resources, as it was counted: so exactly that can be taken away again. */
public record Tenancy(Job job, Terms terms, Amounts size) {
    /** How long a job without a time limit is taken to run. */
    public static final Duration ENDLESS = Duration.ofDays(365);

    /** What it is charged each second while it runs. */
    public Amounts charge() {
        return size.times(terms.qos().usageFactor());
    }

    public Instant until() {
        Instant falls = job.limitFalls();
        return falls != null
                ? falls
                : Objects.requireNonNull(job.run()).started().plus(ENDLESS);
    }

    /** Nothing while it is configuring, suspended or stopping. */
    Amounts pace() {
        return job.state() == JobState.RUNNING ? charge() : Amounts.NONE;
    }
}
