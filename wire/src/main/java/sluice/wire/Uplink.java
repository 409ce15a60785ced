package sluice.wire;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.Users;
import sluice.model.config.Network;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.user.User;
import sluice.wire.calls.Patience;
import sluice.wire.calls.RemoteCluster;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.steps.Peers;
import sluice.wire.steps.RemoteSteps;
import sluice.wire.steps.StepService;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Identity;
import sluice.wire.uplink.Addresses;
import sluice.wire.uplink.AgentPort;
import sluice.wire.uplink.ControllerLink;
import sluice.wire.uplink.Duty;
import sluice.wire.uplink.MemberRouter;
import sluice.wire.uplink.NodeSide;
import sluice.wire.uplink.Reporter;

/**
 * A member's way to the cluster, after {@link Joining}. On a compute node, start the agent with {@link #report}, and then
 * this. Close this before the agent.
 */
public final class Uplink implements AutoCloseable {
    private static final Duration SLICE = Duration.ofMillis(100);

    private final Settings settings;
    private final RemoteCluster.Shared shared;
    private final Tuning tuning;
    private final Identity identity;
    private final Transport transport;
    private final Peers peers;
    private final Hello hello;
    private final Addresses addresses;
    private final ControllerLink link;
    private final Reporter reporter = new Reporter();
    private volatile boolean computes;

    /**
     * Where it lives.
     *
     * @param controllers it learns the addresses of the others, and remembers them
     * @param ownAddress where others reach this node's steps, with port 0 for any; null for as the controller sees it
     */
    public record Settings(
            Path folder,
            List<Endpoint> controllers,
            @Nullable Endpoint ownAddress,
            Network network) {}

    public Uplink(Settings settings, Users users) {
        this(settings, users, Tuning.usual());
    }

    Uplink(Settings settings, Users users, Tuning tuning) {
        this(settings, users, tuning, Identity.ofMember(settings.folder(), tuning.clock()), new Hello.Return());
    }

    private Uplink(Settings settings, Users users, Tuning tuning, Identity identity, Hello hello) {
        this.settings = settings;
        this.identity = identity;
        this.hello = hello;
        shared = new RemoteCluster.Shared(users, tuning.limits());
        this.tuning = tuning;
        transport = tuning.transport(settings.network());
        peers = new Peers(transport, identity);
        addresses = new Addresses(settings.folder(), settings.controllers());
        link = new ControllerLink(transport, identity, addresses);
    }

    /**
     * For the machine of a controller, which has the authority in {@code hubFolder} and so need not join.
     *
     * @param home the id of the home whose nodes it runs; null if it carries only commands
     */
    public static Uplink ofController(Settings settings, Users users, Path hubFolder, @Nullable String home) {
        Tuning tuning = Tuning.usual();
        var identity =
                Identity.ofController(settings.folder(), Authority.open(hubFolder, tuning.clock()), tuning.clock());
        return new Uplink(settings, users, tuning, identity, new Hello.Fellow(home));
    }

    /** Takes the agent's reports, from any thread, without waiting. */
    public void report(NodeReport report) {
        reporter.post(report);
    }

    /** As a login node. It does not wait for the controller. */
    public void start() {
        link.start(hello, new Duty(identity, peers, tuning.clock(), null));
    }

    /** As a compute node. It does not wait for the controller. */
    public void start(NodeSide side) {
        start(side, null);
    }

    /** The same, with its steps' port on {@code listenHost}, such as every address, though others are told its own. */
    public void start(NodeSide side, @Nullable String listenHost) {
        computes = true;
        var service = new StepService(side.agent(), side.knows(), identity, link::epoch, tuning.clock());
        var port = new AgentPort(peers, service, settings.ownAddress(), listenHost);
        var compute = new Duty.Compute(side, reporter, port);
        link.start(hello, new Duty(identity, peers, tuning.clock(), compute));
    }

    /** Returns once commands work here and a compute node's inventory is committed, or throws the reason why not. */
    public void awaitLink(Duration patience) {
        long giveUpNanos = System.nanoTime() + patience.toNanos();
        var backoff = new Backoff(Duration.ofMillis(5), SLICE);
        do {
            Connection connection = link.await(SLICE);
            if (connection != null && (!computes || isInService(connection))) return;
            if (link.outage().code() != Code.UNREACHABLE) break;
            backoff.pause();
        } while (System.nanoTime() - giveUpNanos < 0);
        throw new Refused(link.trouble()
                .orElse(new Refusal(
                        Code.UNREACHABLE,
                        "The controller answers, but has not taken this node into service.",
                        "Its log says why.")));
    }

    /** Why there is no connection to the controller. The code is ACCESS_DENIED if only joining again can help. */
    public Optional<Refusal> trouble() {
        return link.trouble();
    }

    /** The address of the controller to which it is connected. */
    public Optional<Endpoint> leader() {
        return link.leader();
    }

    /** As they were last announced; empty if the cluster can have only one. */
    public List<Endpoint> controllers() {
        return addresses.learnt();
    }

    public Instant leaseEnd() {
        return identity.leaseEnd();
    }

    /** The cluster for one run of a command. See {@link Patience} for {@code resumable}, and what an outage does. */
    public Cluster session(User user, String invocationId, BooleanSupplier resumable) {
        var patience = new Patience(link, tuning.patience(), resumable);
        patience.awaitLine();
        var speaker = new Request.Speaker(user, invocationId);
        var steps = new RemoteSteps(new MemberRouter(link, speaker), peers, tuning.clock());
        return RemoteCluster.of(speaker, patience, shared, steps);
    }

    @Override
    public void close() {
        link.close();
        transport.close();
    }

    private static boolean isInService(Connection connection) {
        try (Pipe pipe = connection.open()) {
            pipe.send(Messages.REQUEST, new Request.AwaitService());
            return pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        } catch (LinkLost _) {
            return false;
        }
    }
}
