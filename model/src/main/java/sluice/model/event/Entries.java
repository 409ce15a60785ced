package sluice.model.event;

import java.util.List;
import sluice.model.account.Account;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Consumption;
import sluice.model.account.Qos;
import sluice.model.account.UsagePeriod;
import sluice.model.fabric.DeadLink;
import sluice.model.fabric.FabricView;
import sluice.model.node.Epoch;
import sluice.model.node.ExtraNode;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.NodeEdit;
import sluice.model.node.Restoration;
import sluice.model.reservation.Reservation;
import sluice.model.responsive.LongestWait;
import sluice.model.responsive.RecentRuns;

/** The classes of {@link Entry}. They live in their features' packages, so the interface cannot be sealed. */
public final class Entries {
    public static final List<Class<? extends Entry>> KINDS = List.of(
            Reservation.class,
            Epoch.class,
            Hosting.class,
            Restoration.class,
            ExtraNode.class,
            NodeEdit.class,
            Member.class,
            FabricView.class,
            DeadLink.class,
            Account.class,
            AccountUser.class,
            Association.class,
            Qos.class,
            Consumption.class,
            UsagePeriod.class,
            RecentRuns.class,
            LongestWait.class);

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
