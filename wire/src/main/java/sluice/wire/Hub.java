package sluice.wire;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.api.Nodes;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.Vitals;
import sluice.api.mpi.MpiChannel;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Network;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.wire.hub.ControllerSide;
import sluice.wire.hub.Grants;
import sluice.wire.hub.Reception;
import sluice.wire.hub.Roster;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Route;
import sluice.wire.steps.Peers;
import sluice.wire.steps.RemoteSteps;
import sluice.wire.steps.Router;
import sluice.wire.steps.StepService;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Identity;

/**
 * The controller's way to all nodes: to members over the network, and to the rest through this machine's agent. Give it to
 * the controller, start the agent and the controller, and then {@link #serve}. Close it before either.
 */
public final class Hub implements Nodes, AutoCloseable {
    private final Settings settings;
    private final InstantSource clock;
    private final Nodes agent;
    private final Authority authority;
    private final Identity identity;
    private final Transport transport;
    private final Peers peers;
    private final Roster roster;
    private final CompletableFuture<StepAccess> remoteSteps = new CompletableFuture<>();
    private volatile Transport.@Nullable Listener listener;
    private volatile boolean closed;

    /**
     * Where it lives.
     *
     * @param folder holds the keys, which are made at the first start
     * @param facts told to each machine that connects or shows a good token
     */
    public record Settings(Path folder, Endpoint listen, Network network, Map<String, String> facts) {}

    public Hub(Settings settings, Nodes agent) {
        this(settings, agent, Tuning.usual());
    }

    Hub(Settings settings, Nodes agent, Tuning tuning) {
        this.settings = settings;
        this.agent = agent;
        clock = tuning.clock();
        authority = Authority.openOrCreate(settings.folder(), clock);
        identity = Identity.ofController(settings.folder(), authority, clock);
        transport = tuning.transport(settings.network());
        peers = new Peers(transport, identity);
        roster = new Roster(clock, peers::distrust);
    }

    /** Opens the port. {@code agentKnows} tells whether a step was launched on a node here, and not yet forgotten. */
    public void serve(ControllerSide controller, BiPredicate<StepKey, String> agentKnows) {
        roster.findHomesBy(controller::homeOf);
        var grants = new Grants(roster, authority, controller.epoch(), clock);
        var ownSteps = new StepService(agent, agentKnows, identity, grants::epoch, clock);
        remoteSteps.complete(new RemoteSteps(routerOf(controller, grants), peers, clock));
        var reception = new Reception(controller, grants, ownSteps, settings.facts(), clock);
        listener = transport.listen(settings.listen(), identity.trustingAnyKey(), reception::receive);
    }

    /** Tells every member where all the controllers listen. */
    public void announce(List<Endpoint> controllers) {
        roster.announce(controllers);
    }

    /** With the port that was chosen, if 0 was given. */
    public Endpoint endpoint() {
        return new Endpoint(
                settings.listen().host(),
                Objects.requireNonNull(listener, "it does not serve yet").port());
    }

    @Override
    public boolean isConnected(String member) {
        return roster.isConnected(member);
    }

    /** Empty if the member has not been connected since this started. */
    @Override
    public Optional<Instant> leaseEnd(String member) {
        return roster.leaseEnd(member);
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        var own = new ArrayList<NodeOrder>();
        for (NodeOrder order : orders) if (!roster.post(order, blobs)) own.add(order);
        if (!own.isEmpty()) agent.deliver(own, blobs);
    }

    @Override
    public void configure(ClusterConfig config) {
        agent.configure(config);
        roster.configure(config);
    }

    @Override
    public void memberChanged(Member member) {
        roster.update(member);
    }

    @Override
    public void recall(String node) {
        if (!roster.recall(node)) agent.recall(node);
    }

    @Override
    public Optional<Vitals> vitals(String node) {
        return roster.has(node) ? roster.vitals(node) : roster.vitals(node).or(() -> agent.vitals(node));
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        return wayTo(node).attach(step, node, role, fromOffset);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        return wayTo(node).coordinate(step, node);
    }

    @Override
    public Reading sample(StepKey step, String node) {
        return wayTo(node).sample(step, node);
    }

    @Override
    public void close() {
        closed = true;
        if (listener != null) listener.close();
        roster.close();
        transport.close();
    }

    private StepAccess wayTo(String node) {
        return roster.has(node) ? remoteSteps.join() : agent;
    }

    /** For commands on this machine, whose sessions have authorised them already. */
    private Router routerOf(ControllerSide controller, Grants grants) {
        return new Router() {
            @Override
            public Route route(StepKey step, String node, Grant.Purpose purpose) {
                if (closed) throw new ClusterStopping();
                return grants.route(controller.ownSession(""), identity.fingerprint(), step, node, purpose);
            }

            @Override
            public Connection controller() {
                throw new LinkLost("the node is no longer a member");
            }
        };
    }
}
