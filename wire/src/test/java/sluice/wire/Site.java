package sluice.wire;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Network;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.wire.hub.ControllerSide;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Token;

/** A real hub and real uplinks on loopback, around a controller and agents that are fakes. */
final class Site implements ControllerSide, AutoCloseable {
    static final User ADA = new User(1000, "ada", 100, "users");
    static final Map<String, String> FACTS = Map.of("shared", "true");

    final FakeAgent ownAgent = new FakeAgent("head");
    final Map<String, Member> members = new ConcurrentHashMap<>();
    final Map<StepKey, Step> steps = new ConcurrentHashMap<>();
    final BlockingQueue<NodeReport> reports = new LinkedBlockingQueue<>();
    final BlockingQueue<String> losses = new LinkedBlockingQueue<>();
    final Set<String> responding = ConcurrentHashMap.newKeySet();
    /** A heartbeat that crosses a node's inventory has it sent twice. Off, for a test that counts reports. */
    volatile boolean asksForInventories = true;

    /** What the cluster's methods do for members, by name. */
    final Map<String, Function<Call, Object>> methods = new ConcurrentHashMap<>();

    final Cable cable;
    volatile Duration skipped = Duration.ZERO;
    final InstantSource clock = () -> Instant.now().plus(skipped);
    Tuning tuning = Tuning.usual().withClock(clock);
    long epoch = 1;
    volatile boolean deposed;
    Hub hub;

    private final Path folder;
    private final List<Runnable> parts = new ArrayList<>();

    record Call(String member, User user, String invocationId, List<Object> arguments) {}

    Site(Path folder) {
        this.folder = folder;
        methods.put("caller", call -> new Caller(call.user(), false));
        methods.put("config", _ -> ClusterConfig.DEFAULTS);
        methods.put("members", _ -> List.copyOf(members.values()));
        methods.put(
                "step",
                call -> Optional.ofNullable(steps.get((StepKey) call.arguments().getFirst())));
        methods.put("checkMayReach", _ -> null);
        cable = new Cable(0);
        startHub();
    }

    /** Heartbeats come ten times a second. */
    void hurry() {
        hub.configure(ClusterConfig.DEFAULTS.withLiveness(
                ClusterConfig.DEFAULTS.liveness().withTimeout(Duration.ofMillis(600))));
    }

    void startHub() {
        hub = new Hub(
                new Hub.Settings(folder("hub"), new Endpoint("127.0.0.1", 0), Network.DEFAULTS, FACTS),
                ownAgent,
                tuning);
        members.values().forEach(hub::memberChanged);
        hub.serve(this, ownAgent::knows);
        cable.farPort = hub.endpoint().port();
    }

    void stopHub() {
        cable.farPort = 0;
        hub.close();
        responding.clear();
        epoch++;
    }

    Path folder(String machine) {
        return folder.resolve(machine);
    }

    Token token() {
        return Authority.open(folder("hub"), clock).mint(Tokens.DEFAULT_LIFETIME, false, false);
    }

    Map<String, String> join(String machine, String name, Member.Role role, Token token) {
        var wish = new Hello.Enrol(name, role);
        return Joining.join(folder(machine), hub.endpoint(), token, wish, Network.DEFAULTS, _ -> {}, tuning);
    }

    /** Joins it if it has not. It does not connect until it is started. */
    Uplink uplink(String name, Member.Role role) {
        if (!members.containsKey(name)) join(name, name, role, token());
        var settings = new Uplink.Settings(folder(name), List.of(cable.endpoint()), null, Network.DEFAULTS);
        var uplink = new Uplink(settings, null, tuning);
        parts.add(uplink::close);
        return uplink;
    }

    Uplink login(String name) {
        Uplink uplink = uplink(name, Member.Role.LOGIN);
        uplink.start();
        uplink.awaitLink(Duration.ofSeconds(30));
        return uplink;
    }

    Uplink compute(FakeAgent agent) {
        responding.remove(agent.name);
        Uplink uplink = uplink(agent.name, Member.Role.COMPUTE);
        uplink.start(agent.side());
        uplink.awaitLink(Duration.ofSeconds(30));
        return uplink;
    }

    /** A member's connection to the hub or to an agent, for saying what no uplink would. */
    Connection byHand(String name, Member.Role role, Endpoint to) {
        if (!members.containsKey(name)) join(name, name, role, token());
        Transport transport = tuning.transport(Network.DEFAULTS);
        parts.add(transport::close);
        Connection connection =
                transport.dial(to, Identity.ofMember(folder(name), clock).trustingLeases());
        try (Pipe pipe = connection.open()) {
            boolean toHub = to.equals(hub.endpoint());
            pipe.send(Messages.HELLO, toHub ? new Hello.Return() : new Hello.Visit());
            if (toHub) pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES);
            else pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        }
        return connection;
    }

    void save(Member member) {
        members.put(member.name(), member);
        hub.memberChanged(member);
    }

    void revoke(String name) {
        save(members.get(name).withRevokedAt(clock.instant()));
    }

    void commit(StepKey key, String... unfinishedNodes) {
        steps.put(
                key,
                new Samples(1)
                        .of(Step.class)
                        .withKey(key)
                        .withUsage(Usage.NONE)
                        .withUnfinished(List.of(unfinishedNodes)));
    }

    @Override
    public Cluster sessionFrom(String member, User claimed, String invocationId) {
        return (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, given) -> {
                    List<Object> arguments = given == null ? List.of() : Arrays.asList(given);
                    if (member.isEmpty() && method.getName().equals("execute")) {
                        save(((Command.Enrol) arguments.get(1)).member());
                        return new Reply.Done();
                    }
                    return methods.get(method.getName()).apply(new Call(member, claimed, invocationId, arguments));
                });
    }

    @Override
    public Cluster ownSession(String invocationId) {
        return sessionFrom("", ADA, invocationId);
    }

    @Override
    public void report(NodeReport report) {
        reports.add(report);
        if (report instanceof NodeReport.Inventory) responding.add(report.node());
    }

    @Override
    public boolean heard(String member) {
        return !asksForInventories || responding.contains(member);
    }

    @Override
    public void disconnected(String member) {
        losses.add(member);
    }

    @Override
    public void confirmLeading() {
        if (deposed) throw new ClusterStopping();
    }

    @Override
    public long epoch() {
        return epoch;
    }

    @Override
    public boolean awaitNodes(Collection<String> names, Duration patience) {
        return responding.containsAll(names);
    }

    @Override
    public void close() {
        parts.forEach(Runnable::run);
        hub.close();
        cable.close();
    }
}
