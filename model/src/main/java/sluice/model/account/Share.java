package sluice.model.account;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * An association's row in the fair-share tree.
 *
 * @param used resource-seconds, after decay
 * @param secondsLeft resource-seconds that its running jobs have before their time limits
 * @param normalShares its part of its own and its siblings' shares; by the classic rule, of the whole cluster's
 * @param normalUsage its part of the whole cluster's usage
 * @param effectiveUsage its part of its own and its siblings' usage; by the classic rule, a blend with its parent's
 * @param factor what the fair-share weight is multiplied by, from 0 to 1
 */
@RecordBuilder
public record Share(
        Association association,
        int depth,
        Amounts used,
        Amounts secondsLeft,
        double normalShares,
        double normalUsage,
        double effectiveUsage,
        double factor)
        implements ShareBuilder.With {

    /** Above 1 if it has had less than its share, and infinite if it has used nothing. */
    public double levelFairShare() {
        return normalShares == 0 ? 0 : normalShares / effectiveUsage;
    }
}
