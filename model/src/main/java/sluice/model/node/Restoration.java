package sluice.model.node;

import java.time.Instant;
import sluice.model.event.Entry;

/**
 * The state came from a backup. A step of that time which its node does not know may have run and been forgotten since.
 *
 * @param lastStart of the steps that were running
 */
public record Restoration(Instant lastStart) implements Entry {
    public static final String KEY = "latest";

    @Override
    public String key() {
        return KEY;
    }
}
