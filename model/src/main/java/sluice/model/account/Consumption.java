package sluice.model.account;

import java.time.Duration;
import java.time.Instant;
import sluice.model.event.Entry;

/**
 * What a user's association or a QOS has used. It holds the pace of its running jobs, so it gives the usage at any later
 * moment, and is saved only when that pace changes. An account's own holds what its deleted users left.
 *
 * @param used resource-seconds at {@code asOf}, after decay
 * @param pace what is added each second
 */
public record Consumption(Holder holder, Instant asOf, Amounts used, Amounts pace) implements Entry {
    public static Consumption none(Holder holder, Instant now) {
        return new Consumption(holder, now, Amounts.NONE, Amounts.NONE);
    }

    /** A half-life of zero means that nothing decays. */
    public Amounts usedAt(Instant now, Duration halfLife) {
        if (!now.isAfter(asOf)) return used;
        double seconds = seconds(Duration.between(asOf, now));
        if (halfLife.isZero()) return used.plus(pace, seconds);
        double meanLife = seconds(halfLife) / Math.log(2);
        return used.times(Math.exp(-seconds / meanLife)).plus(pace, -Math.expm1(-seconds / meanLife) * meanLife);
    }

    /** With another's usage and pace added, or with a sign of -1 taken away. */
    public Consumption plus(Consumption other, int sign, Duration halfLife) {
        Instant later = other.asOf.isAfter(asOf) ? other.asOf : asOf;
        Amounts sum = usedAt(later, halfLife).plus(other.usedAt(later, halfLife), sign);
        return new Consumption(holder, later, sum, pace.plus(other.pace, sign));
    }

    @Override
    public String key() {
        return holder.key();
    }

    private static double seconds(Duration duration) {
        return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }
}
