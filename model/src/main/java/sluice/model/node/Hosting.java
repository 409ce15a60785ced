package sluice.model.node;

import java.time.Instant;
import sluice.model.event.Entry;

/**
 * Says which controller's home has the spool of a node that is no member, where there are several controllers. A step's
 * claim is in one spool, so an order that went to another could run it twice.
 *
 * @param home the home's id
 * @param folder where the home is, so that a controller on the same machine can take its spool over
 */
public record Hosting(String node, String home, String folder, Instant since) implements Entry {
    @Override
    public String key() {
        return node;
    }
}
