package sluice.wire;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import sluice.model.config.Network;
import sluice.model.node.Member;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.link.Transport;
import sluice.wire.protocol.Hello;
import sluice.wire.protocol.Messages;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Token;
import sluice.wire.uplink.ControllerLink;

/** Makes this machine a member. The token is sent only to controllers of the cluster that it names. It can be repeated. */
public final class Joining {
    private Joining() {}

    /**
     * Leaves the key and its lease in {@code folder}, and returns the hub's facts. {@code checkFacts} sees them before
     * anything is changed, and may throw.
     */
    public static Map<String, String> join(
            Path folder,
            Endpoint controller,
            String token,
            String name,
            Member.Role role,
            Network network,
            Consumer<Map<String, String>> checkFacts) {
        Token parsed = Token.parse(token);
        return join(folder, controller, parsed, new Hello.Enrol(name, role), network, checkFacts, Tuning.usual());
    }

    static Map<String, String> join(
            Path folder,
            Endpoint controller,
            Token token,
            Hello.Enrol wish,
            Network network,
            Consumer<Map<String, String>> checkFacts,
            Tuning tuning) {
        var identity = Identity.ofApplicant(folder, tuning.clock());
        var addresses = new ArrayList<>(List.of(controller));
        Refusal firstFailure = null;
        try (Transport transport = tuning.transport(network)) {
            for (int i = 0; i < addresses.size(); i++) {
                try (Connection connection = transport.dial(addresses.get(i), identity.trustingIssuerOf(token));
                        Pipe pipe = connection.open()) {
                    pipe.send(Messages.HELLO, new Hello.Join(token));
                    Hello.Welcome welcome = pipe.awaitAnswer(Messages.WELCOME, Messages.MAX_SMALL_BYTES);
                    if (welcome.epoch() == Hello.Welcome.STANDING_BY) {
                        if (i == 0)
                            welcome.controllers().stream()
                                    .filter(other -> !other.equals(controller))
                                    .forEach(addresses::add);
                        throw new LinkLost("it stands by, and none leads");
                    }
                    checkFacts.accept(welcome.facts());
                    pipe.send(Messages.ENROL, wish);
                    identity.adopt(pipe.awaitAnswer(Messages.LEASE, Messages.MAX_SMALL_BYTES));
                    return welcome.facts();
                } catch (LinkLost lost) {
                    if (firstFailure == null) firstFailure = ControllerLink.unreachable(controller, lost);
                }
            }
        }
        throw new Refused(Objects.requireNonNull(firstFailure));
    }
}
