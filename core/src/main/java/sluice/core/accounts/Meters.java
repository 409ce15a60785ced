package sluice.core.accounts;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.core.state.KeyMap;
import sluice.model.account.Amounts;
import sluice.model.account.Consumption;
import sluice.model.account.Holder;

/**
 * The pace at which each holder's running jobs use resources, and how that differs from its saved {@link Consumption}.
 *
 * @param unsettled those whose pace has changed, each with what it has been charged for jobs that had already ended
 * @param budgets for each holder with a budget, the sum of the consumptions that come out of it
 */
record Meters(
        KeyMap<Holder, Amounts> paces,
        KeyMap<Holder, List<Consumption>> unsettled,
        KeyMap<Holder, Consumption> budgets) {
    static final Meters NONE = new Meters(KeyMap.empty(), KeyMap.empty(), KeyMap.empty());

    /** For new rules: no job is counted yet, and each pace that was saved is in doubt. */
    Meters restarted(List<Consumption> saved, Rulebook rules) {
        var next = new Meters(KeyMap.empty(), unsettled, KeyMap.empty());
        for (Consumption each : saved) {
            next = next.spending(each, 1, rules);
            if (!each.pace().isEmpty()) next = next.paced(each.holder(), Amounts.NONE, 1, null);
        }
        return next;
    }

    /** {@code endedAt} is set if the job that this pace is taken away for ended then, which may be long ago. */
    Meters paced(Holder meter, Amounts change, int sign, @Nullable Instant endedAt) {
        Amounts pace = paces.get(meter, Amounts.NONE).plus(change, sign);
        List<Consumption> refunds = unsettled.get(meter, List.of());
        if (endedAt != null) refunds = refunded(refunds, new Consumption(meter, endedAt, Amounts.NONE, change));
        return new Meters(paces.with(meter, pace.isEmpty() ? null : pace), unsettled.with(meter, refunds), budgets);
    }

    Meters settled(Holder meter) {
        return new Meters(paces, unsettled.with(meter, null), budgets);
    }

    Meters spending(Consumption part, int sign, Rulebook rules) {
        KeyMap<Holder, Consumption> next = budgets;
        for (Holder holder : rules.budgetsOf(part.holder())) {
            Consumption sum = next.get(holder, Consumption.none(holder, part.asOf()));
            next = next.with(holder, sum.plus(part, sign, rules.halfLife(holder)));
        }
        return new Meters(paces, unsettled, next);
    }

    /** Jobs that are cancelled together end at one moment, and share one refund. */
    private static List<Consumption> refunded(List<Consumption> refunds, Consumption added) {
        var next = new ArrayList<>(refunds);
        boolean together = !next.isEmpty() && next.getLast().asOf().equals(added.asOf());
        next.add(together ? next.removeLast().plus(added, 1, Duration.ZERO) : added);
        return next;
    }
}
