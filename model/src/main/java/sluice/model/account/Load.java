package sluice.model.account;

/**
 * What the jobs of an association with all beneath it, of a QOS, or of a user or an account in a QOS add up to.
 *
 * @param held the sum of the sizes of those that hold resources
 * @param secondsLeft resource-seconds before their time limits
 * @param used resource-seconds, after decay; for a QOS, counted only while it has a budget
 */
public record Load(Holder holder, long submitted, Amounts held, Amounts secondsLeft, Amounts used) {
    public static Load none(Holder holder) {
        return new Load(holder, 0, Amounts.NONE, Amounts.NONE, Amounts.NONE);
    }

    public Load plus(Load other) {
        return new Load(
                holder,
                submitted + other.submitted,
                held.plus(other.held, 1),
                secondsLeft.plus(other.secondsLeft, 1),
                used.plus(other.used, 1));
    }
}
