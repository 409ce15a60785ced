package sluice.model.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import sluice.model.account.Directory;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.job.JobSpec;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.user.User;

/**
 * On a cluster without slurm.conf, a script written for some other site should run as it is. So the names that only
 * that site knows are dropped from its job and its steps, with one warning for them all. Amounts are never changed, and
 * a job that needs a GPU does not run without one.
 */
public final class Leniency {
    private final ClusterConfig config;
    private final Set<String> dropped = new LinkedHashSet<>();

    public Leniency(ClusterConfig config) {
        this.config = config;
    }

    public JobSpec adapt(JobSpec spec, User owner, Directory accounts) {
        if (!config.detected()) return spec;
        List<String> partitions = spec.partitions().stream()
                .filter(name -> keep(hasPartition(name), "partition", name))
                .toList();
        // Unknown ones stay as labels, for accounting to show.
        String account = spec.labels().account();
        String qos = spec.labels().qos();
        if (account != null)
            keep(account.equals(owner.name()) || accounts.account(account) != null, "account", account);
        if (qos != null) keep(accounts.qos(qos) != null, "QOS", qos);
        return spec.withPartitions(partitions).withResources(adapt(spec.resources()));
    }

    public Resources adapt(Resources asked) {
        if (!config.detected()) return asked;
        Constraint constraint = asked.constraint();
        boolean constraintKept =
                constraint == null || keep(config.hasFeatures(constraint), "constraint", constraint.toString());
        GresRequest gres = asked.gres();
        return asked.with()
                .constraint(constraintKept ? constraint : null)
                .gres(gres.withPerNode(adapt(gres.perNode()))
                        .withPerJob(adapt(gres.perJob()))
                        .withPerTask(adapt(gres.perTask())))
                .licences(asked.licences().stream()
                        .filter(each -> keep(false, "licence", each.name()))
                        .toList())
                .requiredNodes(adaptRequired(asked.requiredNodes()))
                .excludedNodes(
                        asked.excludedNodes().stream().filter(this::hasNode).toList())
                .build();
    }

    /** Names all that was dropped so far. */
    public Optional<String> warning() {
        if (dropped.isEmpty()) return Optional.empty();
        return Optional.of("This cluster has no " + String.join(", no ", dropped)
                + ", so the job runs without. To define such things, start it with `sluice up --config slurm.conf`.");
    }

    private List<Gres> adapt(List<Gres> asked) {
        return asked.stream()
                .filter(gres -> keep(gres.isGpu() || config.gresTypes().contains(gres.name()), "resource", gres.name()))
                .map(this::withKnownType)
                .toList();
    }

    private Gres withKnownType(Gres gres) {
        String type = gres.type();
        boolean stocked = config.nodes().stream()
                .flatMap(node -> node.gres().stream())
                .anyMatch(stock -> Objects.equals(stock.type(), type));
        return type == null || keep(stocked, gres.name() + " type", type)
                ? gres
                : new Gres(gres.name(), null, gres.count());
    }

    /** A list of several nodes is also an amount, which one machine cannot give. */
    private List<String> adaptRequired(List<String> nodes) {
        return nodes.size() != 1 || keep(hasNode(nodes.getFirst()), "node", nodes.getFirst()) ? nodes : List.of();
    }

    private boolean hasPartition(String name) {
        return config.partitions().stream()
                .anyMatch(partition -> partition.name().equals(name));
    }

    private boolean hasNode(String name) {
        return config.nodes().stream().anyMatch(node -> node.name().equals(name));
    }

    private boolean keep(boolean known, String kind, String name) {
        if (!known) dropped.add(kind + " '" + name + "'");
        return known;
    }
}
