package sluice.core.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import sluice.model.config.NodeConfig;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.node.NodeStatus;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/** A node, and the shares of the jobs that are on it. */
@RecordBuilder
public record Node(int index, NodeConfig config, NodeStatus status, boolean responding, List<Tenant> tenants)
        implements NodeBuilder.With {
    /** How long a job without a limit is taken to run, so that plans can still order it. */
    public static final Duration HORIZON = Duration.ofDays(365);

    /** A job's share of the node. A suspended job lends its CPUs out. */
    public record Tenant(JobId job, int uid, Resources.Sharing sharing, NodeShare share, Instant until) {
        public static Tenant of(Job job, NodeShare share, Instant until) {
            NodeShare held = job.phase() instanceof Phase.Suspended ? share.withCpus(0) : share;
            return new Tenant(
                    job.id(), job.owner().uid(), job.spec().resources().sharing(), held, until);
        }
    }

    public String name() {
        return config.name();
    }

    public boolean takesJobs() {
        return responding && status.outage() == null;
    }

    Node plus(Tenant tenant) {
        return withTenants(Stream.concat(tenants.stream(), Stream.of(tenant)).toList());
    }

    Node minus(JobId job) {
        return withTenants(
                tenants.stream().filter(tenant -> !tenant.job().equals(job)).toList());
    }
}
