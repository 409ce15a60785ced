package sluice.model.resource;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * --switches: a job would rather wait than span more leaf switches.
 *
 * @param count 0 for any number
 * @param maxWait counted from when the job is eligible; null for as long as the cluster allows
 */
public record Switches(int count, @Nullable Duration maxWait) {
    public static final Switches ANY = new Switches(0, null);

    /** How long it waits where max_switch_wait is {@code allowed}. */
    public Duration waitWithin(Duration allowed) {
        if (count == 0) return Duration.ZERO;
        return maxWait == null || maxWait.compareTo(allowed) > 0 ? allowed : maxWait;
    }
}
