package sluice.app.daemon;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.NodeView;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.app.machine.SystemUsers;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeStatus;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.step.StepKey;
import sluice.model.user.User;
import sluice.node.Agent;
import sluice.wire.Uplink;
import sluice.wire.link.Endpoint;
import sluice.wire.uplink.NodeSide;

/** A member: the connection to its controller, and an agent unless it is a login node. */
final class JoinedMachine implements Station {
    /** After this it starts all the same, as it must when machines boot in any order. */
    private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofSeconds(10);

    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    private final Role.Joined role;
    private final Uplink uplink;
    private final @Nullable Agent agent;
    private volatile @Nullable Refusal neverInService;

    private JoinedMachine(Role.Joined role, Uplink uplink, @Nullable Agent agent) {
        this.role = role;
        this.uplink = uplink;
        this.agent = agent;
    }

    /** Returns once it can run jobs, or once {@link #state} says why not. */
    static JoinedMachine open(Home home, Build build, Role.Joined role, Consumer<String> warn) throws IOException {
        var users = new SystemUsers();
        var uplink = new Uplink(
                new Uplink.Settings(home.membership(), List.of(role.controller()), role.address(), role.network()),
                users);
        Agent agent = null;
        if (role.submitOnly()) uplink.start();
        else agent = startAgent(home, build, role, uplink);
        var machine = new JoinedMachine(role, uplink, agent);
        if (!machine.awaitService()) {
            Thread.ofVirtual().name("first-contact").start(machine::keepAwaitingService);
        } else if (agent != null) {
            machine.warnOfNode(
                    users.user(Integer.toUnsignedString(home.ownerUid())).orElseThrow(), warn);
        }
        return machine;
    }

    private static Agent startAgent(Home home, Build build, Role.Joined role, Uplink uplink) throws IOException {
        Machine here = Machine.here();
        Endpoint address = role.address();
        NodeConfig hardware = here.detect()
                .withName(role.name())
                .withHostname(here.shortName())
                .withAddress(address == null ? here.shortName() : address.host());
        Agent agent = Agents.of(home, build, List.of(hardware));
        agent.start(uplink::report);
        uplink.start(new NodeSide(agent, () -> agent.inventory(role.name()).withHardware(hardware), agent::knows));
        return agent;
    }

    private boolean awaitService() {
        try {
            uplink.awaitLink(FIRST_CONTACT_PATIENCE);
            neverInService = null;
        } catch (Refused refused) {
            neverInService = refused.refusal();
        }
        return neverInService == null;
    }

    private void keepAwaitingService() {
        try {
            while (!awaitService()) LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        } catch (ClusterStopping _) {
            // The daemon ends before it has ever reached its controller.
        }
    }

    private List<NodeView> nodesSeenBy(User user) {
        try {
            return seenBy(user, "start", () -> false).nodes();
        } catch (Refused hiddenOrCutOff) {
            return List.of();
        }
    }

    private void warnOfNode(User owner, Consumer<String> warn) {
        for (NodeView node : nodesSeenBy(owner)) {
            if (!node.config().name().equals(role.name())) continue;
            NodeStatus.Outage outage = node.outage();
            if (node.warning() != null) warn.accept(node.warning());
            if (outage != null) {
                warn.accept("Node " + role.name() + " is out of service: " + outage.reason()
                        + ". An administrator ends that with `scontrol update NodeName=" + role.name()
                        + " State=RESUME`.");
            }
            if (node.partitions().isEmpty()) {
                warn.accept("Node " + role.name() + " is in no partition, so it gets no jobs. Add it to one, or give"
                        + " one Nodes=ALL.");
            }
        }
    }

    @Override
    public Cluster seenBy(User user, String invocationId, BooleanSupplier resumable) {
        Refusal trouble = uplink.trouble().orElse(null);
        if (trouble != null && trouble.code() == Code.ACCESS_DENIED) throw new Refused(trouble);
        return uplink.session(user, invocationId, resumable);
    }

    @Override
    public DaemonFacts.State state() {
        Optional<Refusal> trouble = uplink.trouble().or(() -> Optional.ofNullable(neverInService));
        var link = new DaemonFacts.Link(
                "",
                uplink.leaseEnd().truncatedTo(ChronoUnit.SECONDS).toString(),
                trouble.map(Refusal::explanation).orElse(""),
                trouble.filter(why -> why.code() == Code.ACCESS_DENIED).isPresent(),
                false,
                uplink.leader()
                        .filter(_ -> !uplink.controllers().isEmpty())
                        .map(leader -> DaemonFacts.Link.format(Map.of("Leader", leader.toString())))
                        .orElse(""));
        long jobs = agent == null
                ? 0
                : agent.inventory(role.name()).live().stream()
                        .map(StepKey::job)
                        .distinct()
                        .count();
        return new DaemonFacts.State(role.summary(), "", "", jobs, 0, link);
    }

    @Override
    public void close() {
        try (agent) {
            uplink.close();
        }
    }
}
