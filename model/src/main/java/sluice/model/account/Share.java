package sluice.model.account;

/**
 * An association's row in the fair-share tree.
 *
 * @param used resource-seconds, after decay
 * @param normalShares its part of its own and its siblings' shares
 * @param normalUsage its part of the whole cluster's usage
 * @param effectiveUsage its part of its own and its siblings' usage
 * @param factor what the fair-share weight is multiplied by, from 0 to 1
 */
public record Share(
        Association association,

        Amounts used,

        double normalShares,
        double normalUsage,
        double effectiveUsage,
        double factor) {

    /** Above 1 if it has had less than its share, and infinite if it has used nothing. */
    public double levelFairShare() {
        return normalShares == 0 ? 0 : normalShares / effectiveUsage;
    }
}
