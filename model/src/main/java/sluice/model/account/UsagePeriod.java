package sluice.model.account;

import java.time.Instant;
import sluice.model.event.Entry;

/**
 * The clock of usage.
 *
 * @param began when usage was last cleared by PriorityUsageResetPeriod, or that setting was first seen
 * @param reviewed when running jobs were last held against limits that time alone changes
 */
public record UsagePeriod(Instant began, Instant reviewed) implements Entry {
    public static final String KEY = "usage";

    @Override
    public String key() {
        return KEY;
    }
}
