package sluice.app.failover;

import java.util.Objects;
import sluice.app.daemon.ClusterTerms;
import sluice.app.daemon.ConfigurationSource;
import sluice.app.daemon.Port;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.store.postgres.Server;
import sluice.wire.Hub;
import sluice.wire.link.Endpoint;

/**
 * What a controller was started with, and keeps for all its terms.
 *
 * @param role with the port that it really listens on
 * @param own this home's configuration, which need not be the one in force
 * @param chosen that configuration was named on the command line, and not just remembered
 */
record Setting(
        Home home,
        String homeId,
        Server server,
        Role.Head role,
        ClusterTerms terms,
        ConfigurationSource own,
        boolean chosen) {
    Endpoint listen() {
        return Objects.requireNonNull(role.listen());
    }

    Hub.Settings port() {
        return new Hub.Settings(home.authority(), listen(), terms.network(), terms.asPairs());
    }

    Setting on(int port) {
        var head = new Role.Head(new Endpoint(listen().host(), port), role.name(), role.submitOnly());
        return new Setting(home, homeId, server, head, terms, own, chosen);
    }

    /** How this controller describes itself to the others. */
    Fellow asFellow() {
        return new Fellow(
                Port.reachable(listen()),
                Machine.here().hostname(),
                home.folder().toString(),
                Long.toString(ProcessHandle.current().pid()),
                terms);
    }
}
