package sluice.app.failover;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import sluice.api.Cluster;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.DaemonFacts;
import sluice.app.daemon.Port;
import sluice.app.daemon.Station;
import sluice.app.home.Build;
import sluice.app.home.Deadline;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.SystemUsers;
import sluice.model.config.Network;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.user.User;
import sluice.wire.Uplink;
import sluice.wire.link.Endpoint;

/** The daemon that serves the commands and the nodes of a controller's machine, through whichever controller leads. */
public final class AgentStation implements Station {
    /** Tells a daemon to be this one. */
    public static final String ARGUMENT = "--agent";

    /** After this it starts all the same. */
    private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofSeconds(20);

    private final Role.Head role;
    private final Uplink uplink;
    private final NodeHost nodes;

    private AgentStation(Role.Head role, Uplink uplink, NodeHost nodes) {
        this.role = role;
        this.uplink = uplink;
        this.nodes = nodes;
    }

    /** Returns once its nodes can take jobs, and the leader has told the members of this machine's controller. */
    public static Station open(Home home, Build build, Role.Head role, Consumer<String> warn) throws IOException {
        Endpoint controller = Port.reachable(Objects.requireNonNull(role.listen()));
        Network network = networkOf(home);
        var settings = new Uplink.Settings(home.authority().resolve("commands"), List.of(controller), null, network);
        Uplink uplink = Uplink.ofController(settings, new SystemUsers(), home.authority(), null);
        uplink.start();
        var nodes = new NodeHost(home, build, role, uplink);
        nodes.start();
        var deadline = new Deadline(FIRST_CONTACT_PATIENCE);
        while (!nodes.isSettled() || !uplink.controllers().contains(controller)) {
            if (deadline.pause()) continue;
            warn.accept(uplink.trouble()
                    .map(Refusal::explanation)
                    .orElse("This machine's nodes have not reported yet. See " + home.log() + "."));
            break;
        }
        return new AgentStation(role, uplink, nodes);
    }

    /** The cluster's own configuration comes only over the network. */
    private static Network networkOf(Home home) throws IOException {
        try {
            return Configuration.load(Home.readLine(home.configPointer()).map(Path::of))
                    .cluster()
                    .network();
        } catch (Refused editedSinceTheStart) {
            return Network.DEFAULTS;
        }
    }

    @Override
    public Cluster seenBy(User user, String invocationId, BooleanSupplier resumable) {
        return uplink.session(user, invocationId, resumable);
    }

    @Override
    public DaemonFacts.State state() {
        String leader = uplink.leader().map(Endpoint::toString).orElse("none is known");
        var link = new DaemonFacts.Link(
                "",
                "",
                uplink.trouble().map(Refusal::explanation).orElse(""),
                false,
                true,
                DaemonFacts.Link.format(Map.of("Leader", leader)));
        return new DaemonFacts.State("the agent", "", role.format(), 0, 0, link);
    }

    @Override
    public void close() throws IOException {
        try (nodes) {
            uplink.close();
        }
    }
}
