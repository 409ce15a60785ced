package sluice.core.accounts;

import java.time.Instant;
import sluice.core.state.KeyMap;
import sluice.model.account.Amounts;

/**
 * What the live jobs of one holder add up to.
 *
 * @param submitted jobs that wait or run, each task of an array by itself
 * @param held the sum of the sizes of those that hold resources
 * @param nodes how many of those are on each node
 * @param charged the same sum, with each size times its usage factor
 * @param chargedUntil the sum of those, each times the epoch second of its time limit
 */
public record Tally(
        long submitted,
        Amounts held,
        KeyMap<String, Integer> nodes,
        int nodeCount,
        Amounts charged,
        Amounts chargedUntil) {
    public static final Tally NONE = new Tally(0, Amounts.NONE, KeyMap.empty(), 0, Amounts.NONE, Amounts.NONE);

    /** The resource-seconds that its running jobs have before their time limits. */
    public double secondsLeft(String tres, Instant now) {
        return Math.max(0, chargedUntil.get(tres) - charged.get(tres) * now.getEpochSecond());
    }

    boolean isEmpty() {
        return submitted == 0 && nodeCount == 0;
    }

    Tally plusSubmitted(long jobs) {
        return new Tally(submitted + jobs, held, nodes, nodeCount, charged, chargedUntil);
    }

    Tally plus(Tenancy tenancy, int sign) {
        KeyMap<String, Integer> next = nodes;
        int count = nodeCount;
        for (String node : tenancy.job().nodes()) {
            int before = next.get(node, 0);
            next = next.with(node, before + sign == 0 ? null : before + sign);
            count += Integer.signum(before + sign) - Integer.signum(before);
        }
        // Sums of fractions do not come back to exactly nothing.
        if (count == 0) return NONE.plusSubmitted(submitted);
        return new Tally(
                submitted,
                held.plus(tenancy.size(), sign),
                next,
                count,
                charged.plus(tenancy.charge(), sign),
                chargedUntil.plus(
                        tenancy.charge(), (double) sign * tenancy.until().getEpochSecond()));
    }
}
