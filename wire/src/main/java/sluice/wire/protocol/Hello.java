package sluice.wire.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.model.node.Member;
import sluice.wire.trust.Lease;
import sluice.wire.trust.Token;

/** The first message on a connection. */
public sealed interface Hello {
    /** Answered with a {@link Welcome}. An {@link Enrol} may follow, and is answered with a {@link Lease}. */
    record Join(Token token) implements Hello {}

    /** From a member, whose key says which. Answered with a {@link Welcome}. */
    record Return() implements Hello {}

    /** To another node's agent. Answered with a flag. */
    record Visit() implements Hello {}

    record Enrol(String name, Member.Role role) {}

    /**
     * The controller's answer.
     *
     * @param facts what the daemons tell each other about the cluster
     * @param lease set if the one that a member showed is due
     */
    record Welcome(
            long epoch, Map<String, String> facts, @Nullable Lease lease) {}
}
