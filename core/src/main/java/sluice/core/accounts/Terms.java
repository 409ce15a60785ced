package sluice.core.accounts;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Holder;
import sluice.model.account.Qos;
import sluice.model.job.Reason;
import sluice.model.refusal.Refusal;

/**
 * The rules for one user's jobs of one account and QOS in one partition.
 *
 * @param association with what it inherits
 * @param bounds the limits in force, in the order in which they are checked
 * @param counted every holder that its jobs count for; empty if the cluster has no limit in force
 * @param meters those whose {@link Consumption} its jobs add to
 * @param denies a job that could never be within its limits is refused: DenyOnLimit
 * @param bar why such jobs may not run at all, if so
 */
public record Terms(
        Association association,
        Qos qos,
        List<Terms.Bound> bounds,
        List<Holder> counted,
        List<Holder> meters,
        boolean denies,
        Terms.@Nullable Bar bar) {

    /** A limit, and whose jobs count against it. */
    public record Bound(Cap cap, Holder holder) {
        public boolean isOfQos() {
            return holder.kind() != Holder.Kind.ASSOCIATION;
        }
    }

    /** A new job gets the refusal, and one that is already waiting the reason. */
    public record Bar(Reason reason, Refusal refusal) {
        /** Like a partition's other limits, these refuse a job only under EnforcePartLimits. */
        public boolean isOfPartition() {
            return reason == Reason.ACCOUNT_NOT_ALLOWED || reason == Reason.QOS_NOT_ALLOWED;
        }
    }
}
