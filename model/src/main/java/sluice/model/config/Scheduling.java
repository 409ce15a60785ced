package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the queue is planned.
 *
 * @param depth how many waiting jobs are planned for: bf_max_job_test
 * @param window how far ahead: bf_window, or null if the file does not say
 * @param maxSwitchWait the longest that a job may wait for its --switches
 * @param reservationOverRun how long a job may outlive its reservation; that of an unlimited time limit for ever
 * @param userTop users who are no administrators may use scontrol top
 */
@RecordBuilder
public record Scheduling(
        Scheduling.Policy policy,
        int depth,
        @Nullable Duration window,
        Duration maxSwitchWait,
        Duration reservationOverRun,
        boolean userTop)
        implements SchedulingBuilder.With {
    public static final Scheduling DEFAULTS =
            new Scheduling(Policy.CONSERVATIVE, 500, null, Duration.ofMinutes(5), Duration.ZERO, false);

    public enum Policy {
        EASY,
        CONSERVATIVE,
        RESPONSIVE
    }
}
