package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.wire.Checks.assertRefused;
import static sluice.wire.Checks.await;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sluice.model.config.Network;
import sluice.model.node.Member;
import sluice.model.refusal.Code;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Identity;

class StandbyTest extends OnASite {
    private StandbyPort standby() {
        AuthorityKey.install(site.folder("standby"), AuthorityKey.readOrCreate(site.folder("hub")));
        var settings =
                new Hub.Settings(site.folder("standby"), new Endpoint("127.0.0.1", 0), Network.DEFAULTS, Map.of());
        return new StandbyPort(settings, () -> List.of(site.hub.endpoint()));
    }

    @Test
    void aMachineThatKnowsOnlyAStandbyJoinsAndFindsTheLeader() {
        try (StandbyPort standby = standby()) {
            var address = new Endpoint("127.0.0.1", standby.port());
            Joining.join(
                    site.folder("login"),
                    address,
                    site.token().format(),
                    "login",
                    Member.Role.LOGIN,
                    Network.DEFAULTS,
                    _ -> {});
            site.hub.announce(List.of(address, site.hub.endpoint()));
            try (var uplink = new Uplink(
                    new Uplink.Settings(site.folder("login"), List.of(address), null, Network.DEFAULTS), null)) {
                uplink.start();
                await(() -> uplink.leader().equals(Optional.of(site.hub.endpoint())));
            }
        }
    }

    @Test
    void aMemberRemembersTheOtherControllersAcrossItsOwnRestart() {
        site.hub.announce(List.of(site.hub.endpoint()));
        try (Uplink first = site.login("login")) {
            await(() -> !first.controllers().isEmpty());
        }
        site.cable.cut();
        Uplink second = site.uplink("login", Member.Role.LOGIN);
        second.start();
        await(() -> second.leader().equals(Optional.of(site.hub.endpoint())));
    }

    @Test
    void aDeposedLeaderNeitherAdmitsNorExpelsAMachineThatKnowsNoEpoch() {
        site.join("member", "member", Member.Role.COMPUTE, site.token());
        site.join("revoked", "revoked", Member.Role.COMPUTE, site.token());
        site.revoke("revoked");
        site.deposed = true;
        for (String machine : List.of("member", "revoked")) {
            try (Transport transport = site.tuning.transport(Network.DEFAULTS);
                    Connection connection = transport.dial(
                            site.hub.endpoint(),
                            Identity.ofMember(site.folder(machine), site.clock).trustingController());
                    Pipe pipe = connection.open()) {
                pipe.send(Messages.HELLO, new Hello.Return());
                assertThrows(LinkLost.class, () -> pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES));
            }
        }
    }

    @Test
    void aMembersKeyCannotPassForAControllers() {
        site.join("n1", "n1", Member.Role.COMPUTE, site.token());
        try (Transport transport = site.tuning.transport(Network.DEFAULTS);
                Connection connection = transport.dial(
                        site.hub.endpoint(),
                        Identity.ofMember(site.folder("n1"), site.clock).trustingController());
                Pipe pipe = connection.open()) {
            pipe.send(Messages.HELLO, new Hello.Fellow("home"));
            assertRefused(
                    Code.ACCESS_DENIED,
                    "not a controller's",
                    () -> pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES));
        }
    }
}
