package sluice.core.accounts;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import sluice.core.state.Turn;
import sluice.model.account.Amounts;
import sluice.model.account.Billing;
import sluice.model.account.Consumption;
import sluice.model.account.Holder;
import sluice.model.event.Event;
import sluice.model.job.Job;

/** Saves usage. A {@link Consumption} runs on by itself, so it is saved only when its pace has changed. */
public final class Charging {
    private Charging() {}

    /** Must come before a commit. */
    public static void settle(Turn turn) {
        Meters meters = turn.cluster().ledger().meters();
        if (meters.unsettled().isEmpty()) return;
        List<Map.Entry<Holder, List<Consumption>>> unsettled = meters.unsettled()
                .entries()
                .sorted(Comparator.comparing(each -> each.getKey().key()))
                .toList();
        for (var each : unsettled) {
            Holder meter = each.getKey();
            Duration halfLife = turn.cluster().ledger().rules().halfLife(meter);
            Amounts used = used(turn, meter);
            for (Consumption refund : each.getValue()) used = used.plus(refund.usedAt(turn.now(), halfLife), -1);
            set(turn, meter, used);
        }
    }

    /** Gives back what a job was charged between two moments, when it turns out not to have been running then. */
    public static void refund(Turn turn, Job job, Instant from, Instant until) {
        if (!from.isBefore(until)) return;
        settle(turn);
        Ledger ledger = turn.cluster().ledger();
        var tenancy = new Tenancy(job, ledger.terms(job, job.partition()), Billing.size(job, turn.config()));
        for (Holder meter : tenancy.terms().meters()) {
            Duration halfLife = ledger.rules().halfLife(meter);
            Amounts charged = new Consumption(meter, from, Amounts.NONE, tenancy.charge()).usedAt(until, halfLife);
            Amounts left = new Consumption(meter, until, charged, Amounts.NONE).usedAt(turn.now(), halfLife);
            set(turn, meter, used(turn, meter).plus(left, -1));
        }
    }

    /** The resource-seconds on this one meter. */
    static Amounts used(Turn turn, Holder meter) {
        Consumption saved = turn.cluster().registry().get(Consumption.class, meter.key());
        return saved == null
                ? Amounts.NONE
                : saved.usedAt(turn.now(), turn.cluster().ledger().rules().halfLife(meter));
    }

    public static void set(Turn turn, Holder meter, Amounts used) {
        Amounts pace = turn.cluster().ledger().meters().paces().get(meter, Amounts.NONE);
        turn.emit(new Event.EntrySaved(new Consumption(meter, turn.now(), used, pace)));
    }
}
