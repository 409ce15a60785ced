package sluice.model.node;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import sluice.model.step.StepKey;

/**
 * How the controller stands with a node's agent. It is not stored: every node is awaited after a restart.
 *
 * @param stale steps that still run there although they were given up; the node takes no job until they have ended
 */
public record Contact(Reach reach, Set<StepKey> stale) {
    public static final Contact AWAITED = of(Reach.AWAITED);

    public enum Reach {
        /** Its inventory is yet to come, and there is no reason to think that it will not. */
        AWAITED,
        RESPONDING,
        /** It has missed its heartbeats. Its work may well go on. */
        SILENT,
        /** Its work was given up. */
        DEAD
    }

    public Contact {
        // In the order given, so that the orders to kill them are the same in every run.
        stale = Collections.unmodifiableSet(new LinkedHashSet<>(stale));
    }

    public static Contact of(Reach reach) {
        return new Contact(reach, Set.of());
    }
}
