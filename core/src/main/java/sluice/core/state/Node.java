package sluice.core.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.node.Contact;
import sluice.model.node.Hardware;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/** A node, and the shares of the jobs that are on it. */
@RecordBuilder
public record Node(int index, NodeConfig config, NodeStatus status, Contact contact, List<Tenant> tenants)
        implements NodeBuilder.With {
    /** How long a job without a limit is taken to run, so that plans can still order it. */
    public static final Duration HORIZON = Duration.ofDays(365);

    /** A job's share of the node. A job that an administrator has suspended lends its CPUs out. */
    public record Tenant(JobId job, int uid, Resources.Sharing sharing, NodeShare share, Instant until) {
        public static Tenant of(Job job, NodeShare share, Instant until) {
            NodeShare held = job.phase() instanceof Phase.Suspended && !job.awaitsCpus() ? share.withCpus(0) : share;
            return new Tenant(
                    job.id(), job.owner().uid(), job.spec().resources().sharing(), held, until);
        }
    }

    public String name() {
        return config.name();
    }

    /** The change by which it comes to be in such touch. What is stale there stays so. */
    public Event.ContactChanged reached(Contact.Reach reach) {
        return new Event.ContactChanged(name(), contact.withReach(reach));
    }

    public boolean takesJobs() {
        PowerState power = status.power();
        if (status.outage() != null || contact.isClearingUp() || power.request() == PowerState.Request.DOWN_ASAP)
            return false;
        return switch (power.stage()) {
            case ON -> responding();
            case OFF, POWERING_UP -> true;
            case POWERING_DOWN -> false;
        };
    }

    /** False if power saving would have to turn it on for a job. */
    public boolean isAwake() {
        return status.power().stage() == PowerState.Stage.ON;
    }

    /** Whether its agent has registered, and is still heard. */
    public boolean responding() {
        return contact.reach() == Contact.Reach.RESPONDING;
    }

    /** Whether it has been missed, and not merely awaited. */
    public boolean isSilent() {
        return contact.reach() == Contact.Reach.SILENT || contact.reach() == Contact.Reach.DEAD;
    }

    public boolean isDown() {
        return status.outage() != null && status.outage().down();
    }

    public @Nullable String hardwareWarning() {
        return status.hardware() == null ? null : Hardware.warning(config, status.hardware());
    }

    Node plus(Tenant tenant) {
        var next = new ArrayList<>(tenants);
        next.add(tenant);
        return withTenants(List.copyOf(next));
    }

    Node minus(JobId job) {
        var next = new ArrayList<>(tenants);
        next.removeIf(tenant -> tenant.job().equals(job));
        return withTenants(List.copyOf(next));
    }
}
