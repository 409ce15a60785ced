package sluice.wire.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.model.node.Member;
import sluice.wire.link.Endpoint;
import sluice.wire.trust.Lease;
import sluice.wire.trust.Token;

/** The first message on a connection. */
public sealed interface Hello {
    /** Answered with a {@link Welcome}. An {@link Enrol} may follow, and is answered with a {@link Lease}. */
    record Join(Token token) implements Hello {}

    /** From a member, whose key says which. Answered with a {@link Welcome}. */
    record Return() implements Hello {}

    /**
     * From a controller's machine, whose certificate says so. Answered with a {@link Welcome}.
     *
     * @param home the id of the home whose nodes it runs; null if it carries only commands
     */
    record Fellow(@Nullable String home) implements Hello {}

    /** To another node's agent. Answered with a flag. */
    record Visit() implements Hello {}

    record Enrol(String name, Member.Role role) {}

    /**
     * The controller's answer.
     *
     * @param members how many there are, which decides how far apart they come back after an outage
     * @param facts what the daemons tell each other about the cluster
     * @param lease set if the one that a member showed is due
     * @param controllers where else to ask, from one that stands by
     */
    record Welcome(
            long epoch,
            int members,
            Map<String, String> facts,
            @Nullable Lease lease,
            List<Endpoint> controllers) {
        /** The epoch of a controller that does not lead. It says no more on that connection. */
        public static final long STANDING_BY = 0;

        public Welcome(long epoch, int members, Map<String, String> facts, @Nullable Lease lease) {
            this(epoch, members, facts, lease, List.of());
        }
    }
}
