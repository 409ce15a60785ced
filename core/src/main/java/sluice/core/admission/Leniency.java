package sluice.core.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sluice.core.state.Snapshot;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.job.JobSpec;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.user.User;

/**
 * On a cluster without slurm.conf, a script written for some other site should run as it is. So the names that only
 * that site knows are dropped, with one warning for them all.
 */
final class Leniency {
    private final Snapshot cluster;
    private final List<String> dropped = new ArrayList<>();

    private Leniency(Snapshot cluster) {
        this.cluster = cluster;
    }

    static JobSpec adapt(JobSpec spec, User owner, Snapshot cluster, List<String> warnings) {
        var leniency = new Leniency(cluster);
        JobSpec adapted = leniency.adapt(spec, owner);
        if (!leniency.dropped.isEmpty()) {
            warnings.add(
                    "This cluster has no " + String.join(", no ", leniency.dropped)
                            + ", so the job runs without. To define such things, start it with `sluice up --config slurm.conf`.");
        }
        return adapted;
    }

    private JobSpec adapt(JobSpec spec, User owner) {
        List<String> partitions = spec.partitions().stream()
                .filter(name -> keep(cluster.partition(name) != null, "partition", name))
                .toList();
        // These two are only labels, so they stay for accounting to show.
        String account = spec.labels().account();
        String qos = spec.labels().qos();
        if (account != null) keep(account.equals(owner.name()), "account", account);
        if (qos != null) keep(qos.equals(Admission.DEFAULT_QOS), "QOS", qos);
        Resources resources = spec.resources();
        Constraint constraint = resources.constraint();
        if (constraint != null
                && !keep(Feasibility.hasFeatures(cluster, constraint), "constraint", constraint.toString())) {
            resources = resources.withConstraint(null);
        }
        GresRequest gres = resources.gres();
        return spec.withPartitions(partitions)
                .withResources(resources
                        .withGres(gres.withPerNode(anyType(gres.perNode()))
                                .withPerJob(anyType(gres.perJob()))
                                .withPerTask(anyType(gres.perTask())))
                        .withLicences(resources.licences().stream()
                                .filter(each -> keep(false, "licence", each.name()))
                                .toList())
                        .withExcludedNodes(resources.excludedNodes().stream()
                                .filter(node -> cluster.node(node) != null)
                                .toList()));
    }

    private List<Gres> anyType(List<Gres> asked) {
        return asked.stream()
                .map(gres -> {
                    String type = gres.type();
                    boolean stocked = cluster.config().nodes().stream()
                            .flatMap(node -> node.gres().stream())
                            .anyMatch(stock -> Objects.equals(stock.type(), type));
                    return type == null || keep(stocked, gres.name() + " type", type)
                            ? gres
                            : new Gres(gres.name(), null, gres.count());
                })
                .toList();
    }

    private boolean keep(boolean known, String kind, String name) {
        if (!known) dropped.add(kind + " '" + name + "'");
        return known;
    }
}
