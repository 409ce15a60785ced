package sluice.model.fabric;

import java.time.Instant;
import sluice.model.event.Entry;

/**
 * A host that the fabric has lost.
 *
 * @param host as {@link HostKeys} writes it
 * @param waived an administrator has resumed its node all the same
 */
public record DeadLink(String host, String reason, Instant since, boolean waived) implements Entry {
    @Override
    public String key() {
        return host;
    }
}
