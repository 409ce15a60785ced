package sluice.model.event;

import java.util.List;
import sluice.model.node.Epoch;
import sluice.model.node.ExtraNode;
import sluice.model.node.Member;
import sluice.model.reservation.Reservation;

/** The classes of {@link Entry}. They live in their features' packages, so the interface cannot be sealed. */
public final class Entries {
    public static final List<Class<? extends Entry>> KINDS =
            List.of(Reservation.class, Epoch.class, ExtraNode.class, Member.class);

    private Entries() {}

    public static String kindOf(Entry entry) {
        if (!KINDS.contains(entry.getClass())) throw new IllegalStateException(entry.getClass() + " is not listed");
        return entry.getClass().getSimpleName();
    }

    /** Unique among all entries. */
    public static String pathOf(Entry entry) {
        return kindOf(entry) + "/" + entry.key();
    }
}
