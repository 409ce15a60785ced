package sluice.core.accounts;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Enforcing;
import sluice.model.account.Holder;
import sluice.model.account.Qos;
import sluice.model.config.Admittance;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.job.Reason;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;

/** Whether a user may use an account and a QOS, and whether a partition takes them. */
record Permission(ClusterConfig config, Directory directory, Payer payer, Association effective, Qos qos) {
    Terms.@Nullable Bar bar(String partitionName, @Nullable Partition partition) {
        if (config.enforcement().associations()
                && directory.membership(payer.user(), payer.account(), partitionName) == null) {
            return bar(
                    Reason.INVALID_ACCOUNT,
                    Code.INVALID_ACCOUNT,
                    "User %s has no association with account %s for partition %s."
                            .formatted(payer.user(), payer.account(), partitionName),
                    "sacctmgr show user " + payer.user() + " withassoc lists those that there are.");
        }
        String named = Directory.canonical(Objects.requireNonNullElse(payer.qos(), qos.name()));
        if (Enforcing.qosList(config, directory, directory.orImplied(effective.holder()))
                && !effective.qos().contains(named)) {
            return bar(
                    Reason.INVALID_QOS,
                    Code.INVALID_QOS,
                    directory.qos(named) == null
                            ? "There is no QOS " + named + "."
                            : "QOS " + named + " is not open to "
                                    + effective.holder().describe() + ".",
                    effective.qos().isEmpty()
                            ? "Ask an administrator for one."
                            : "Choose from " + String.join(", ", effective.qos()) + ".");
        }
        return partition == null ? null : barOf(partition, named);
    }

    /** Naming an account lets in, or keeps out, those beneath it too. */
    private Terms.@Nullable Bar barOf(Partition partition, String namedQos) {
        Admittance rules = partition.admittance();
        if (rules.equals(Admittance.ALL)) return null;
        String remedy = "scontrol show partition lists what each takes.";
        // An account that exists counts only for jobs that are charged to it. Any other is a mere label.
        String account =
                directory.account(payer.account()) != null ? effective.account() : Directory.canonical(payer.account());
        List<String> accounts = directory.lineage(directory.orImplied(Holder.account(account))).stream()
                .map(Association::account)
                .toList();
        if (!admits(rules.allowAccounts(), rules.denyAccounts(), accounts)) {
            String cause = "Partition " + partition.name() + " does not take jobs of account " + account + ".";
            return bar(Reason.ACCOUNT_NOT_ALLOWED, Code.INVALID_ACCOUNT, cause, remedy);
        }
        if (admits(rules.allowQos(), rules.denyQos(), List.of(namedQos))) return null;
        String cause = "Partition " + partition.name() + " does not take jobs of QOS " + namedQos + ".";
        return bar(Reason.QOS_NOT_ALLOWED, Code.INVALID_QOS, cause, remedy);
    }

    /** As in Slurm, a list of what is allowed makes that of what is denied void. */
    private static boolean admits(List<String> allowed, List<String> denied, List<String> names) {
        return allowed.isEmpty() ? Collections.disjoint(denied, names) : !Collections.disjoint(allowed, names);
    }

    private static Terms.Bar bar(Reason reason, Code code, String cause, String remedy) {
        return new Terms.Bar(reason, new Refusal(code, cause, remedy));
    }
}
