package sluice.model.node;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import sluice.model.step.StepKey;

/**
 * How the controller stands with a node's agent. It is not stored: every node is awaited after a restart.
 *
 * @param stale steps that were given up, and whose end it has yet to report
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

    public Contact withReach(Reach other) {
        return new Contact(other, stale);
    }

    public Contact withStale(Set<StepKey> other) {
        return new Contact(reach, other);
    }

    /** Whether its stale steps are being killed. It takes no job meanwhile. */
    public boolean isClearingUp() {
        return reach == Reach.RESPONDING && !stale.isEmpty();
    }
}
