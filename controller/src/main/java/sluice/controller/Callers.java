package sluice.controller;

import java.util.Optional;
import sluice.api.Cluster;
import sluice.api.Users;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.node.Member;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.user.Caller;
import sluice.model.user.User;

/**
 * Decides who is trusted, and opens their sessions. The kernel vouches for a user of this machine, and a login node for
 * its own. A compute node vouches only for users with work on it. Administrators act from this machine, or from one that
 * was granted that. A personal cluster serves its owner alone, on any of its machines.
 */
public final class Callers {
    private final Session.Services services;
    private final int ownerUid;
    private final boolean shared;

    Callers(Session.Services services, int ownerUid, boolean shared) {
        this.services = services;
        this.ownerUid = ownerUid;
        this.shared = shared;
    }

    /** For the peer of this machine's socket. */
    public Cluster local(User user, String invocationId) {
        checkServed(user);
        return new Session(services, Visitor.local(new Caller(user, isAdministrator(user))), invocationId);
    }

    /** For whoever a member says is calling. */
    public Cluster from(String node, User claimed, String invocationId) {
        checkServed(claimed);
        Member member = cluster().member(node);
        if (member == null || member.revoked()) throw new Refused(notAMember(node));
        if (shared) checkName(node, claimed);
        var caller = new Caller(claimed, member.administrator() && isAdministrator(claimed));
        String ownMachine = claimed.uid() == ownerUid ? node : null;
        return new Session(services, new Visitor(caller, ownMachine, () -> doubt(member, claimed)), invocationId);
    }

    private void checkServed(User user) {
        if (shared || user.uid() == ownerUid) return;
        throw new Refused(
                Code.ACCESS_DENIED,
                "This cluster belongs to uid " + ownerUid + ", and a personal cluster serves only its owner.",
                "Start your own with another SLUICE_HOME.");
    }

    private boolean isAdministrator(User user) {
        return user.uid() == ownerUid
                || user.name().equals(cluster().config().access().administrator())
                || cluster().ledger().directory().isAdministrator(user.name());
    }

    /** Rights go by name as well as by uid, so both must be the same here and there. */
    private void checkName(String node, User claimed) {
        String uid = Integer.toUnsignedString(claimed.uid());
        String known = services.users().user(uid).map(User::name).orElse(uid);
        if (known.equals(claimed.name())) return;
        throw new Refused(
                Code.BAD_VALUE, // It has no words of Slurm's, behind which a command would keep the cause from scripts.
                "Uid " + uid + " is " + described(claimed.name(), uid) + " on " + node + " but " + described(known, uid)
                        + " on the controller.",
                "Users must have the same names and ids on every machine.");
    }

    private static String described(String name, String uid) {
        return name.equals(uid) ? "unknown" : Excerpt.of(name);
    }

    private Optional<Refusal> doubt(Member member, User claimed) {
        Snapshot cluster = cluster();
        if (!member.equals(cluster.member(member.name()))) return Optional.of(notAMember(member.name()));
        if (!shared || member.role() == Member.Role.LOGIN || member.administrator()) return Optional.empty();
        Node node = cluster.node(member.name());
        boolean hasWork = node != null
                && node.tenants().stream()
                        .filter(tenant -> tenant.uid() == claimed.uid())
                        .map(tenant -> cluster.job(tenant.job()))
                        .anyMatch(job -> job != null && mayHaveGroup(job, claimed.gid()));
        if (hasWork) return Optional.empty();
        return Optional.of(new Refusal(
                Code.ACCESS_DENIED,
                member.name() + " is a compute node, which speaks only for users who have a job on it, and "
                        + claimed.name() + " has none.",
                "Run this on a login node, or on the controller's machine."));
    }

    private boolean mayHaveGroup(Job job, int gid) {
        Users users = services.users();
        return job.owner().gid() == gid
                || users.user(Integer.toUnsignedString(job.owner().uid()))
                        .filter(known -> users.groups(known).contains(gid))
                        .isPresent();
    }

    private static Refusal notAMember(String node) {
        return new Refusal(
                Code.ACCESS_DENIED, node + " is no longer a member of the cluster.", "Join it again with a new token.");
    }

    private Snapshot cluster() {
        return services.reads().cluster();
    }
}
