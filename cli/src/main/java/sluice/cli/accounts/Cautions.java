package sluice.cli.accounts;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Directory;
import sluice.model.account.Enforcing;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Preemption;
import sluice.model.config.PriorityConfig;

/** Tells whoever sets something that it would have no effect. */
final class Cautions {
    private Cautions() {}

    /** They go with the summary, since scripts take anything on standard error for a failure. */
    static void add(Draft draft, Command.EditAccounts change, ClusterConfig config) {
        Directory old = draft.original();
        var cautions = new LinkedHashSet<String>();
        PriorityConfig weights = config.priority();
        for (Association each : change.after().associations()) {
            Association before = old.orImplied(each.holder());
            limits(before.caps(), each.caps(), config, cautions);
            if (!each.qos().equals(before.qos())
                    && !config.detected()
                    && !config.enforcement().qos())
                cautions.add("a list of QOS binds nobody until slurm.conf has AccountingStorageEnforce=qos");
            if (each.shares() != before.shares()) weight("Fairshare", weights.fairShareWeight(), weights, cautions);
            if (each.priority() != null && !each.priority().equals(before.priority()))
                weight("Assoc", weights.associationWeight(), weights, cautions);
        }
        for (Qos each : change.after().qos()) {
            Qos before = Objects.requireNonNullElse(old.qos(each.name()), Qos.named(each.name()));
            limits(before.caps(), each.caps(), config, cautions);
            if (each.priority() != before.priority()) weight("QOS", weights.qosWeight(), weights, cautions);
            if (!before.preempt().containsAll(each.preempt())
                    && config.preemption().type() != Preemption.Type.QOS)
                cautions.add("no QOS preempts another until slurm.conf has PreemptType=preempt/qos");
        }
        cautions.forEach(caution -> draft.say(" Warning: " + caution + "."));
    }

    private static void limits(Caps before, Caps after, ClusterConfig config, Set<String> cautions) {
        for (Cap cap : after.all()) {
            if (before.all().contains(cap)) continue;
            if (cap.limit().measure() == Limit.Measure.UNENFORCED)
                cautions.add(cap.limit().longName() + " is kept, but Sluice does not enforce it");
            else if (!Enforcing.limits(config))
                cautions.add("limits are not enforced until slurm.conf has AccountingStorageEnforce=limits");
        }
    }

    private static void weight(String name, long weight, PriorityConfig weights, Set<String> cautions) {
        if (weight == 0 || !weights.multifactor())
            cautions.add("this changes no job's priority until slurm.conf has priority/multifactor and a PriorityWeight"
                    + name);
    }
}
