package sluice.wire.steps;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import sluice.model.step.StepKey;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.Route;

/** Attempts to reach one step on one node, for one thread at a time. Only the controller can say that it is too late. */
final class Approach {
    private static final Duration CLOCK_MARGIN = Grant.LIFETIME.dividedBy(2);

    private final Router router;
    private final Peers peers;
    private final InstantSource clock;
    private final StepKey step;
    private final String node;
    private final Grant.Purpose purpose;
    private Route.@Nullable AtMember last;

    Approach(Router router, Peers peers, InstantSource clock, StepKey step, String node, Grant.Purpose purpose) {
        this.router = router;
        this.peers = peers;
        this.clock = clock;
        this.step = step;
        this.node = node;
        this.purpose = purpose;
    }

    /** Null if the step is over there. Throws {@link LinkLost} if it is worth another attempt. */
    @Nullable
    Pipe attempt(long fromOffset) {
        return switch (route()) {
            case Route.Over _ -> null;
            case Route.Unknown _ -> throw new LinkLost("the node has not connected");
            case Route.AtController(var grant) -> reach(router.controller(), grant, fromOffset);
            case Route.AtMember route -> {
                last = route;
                yield reach(peers.to(route.address(), route.fingerprint()), route.grant(), fromOffset);
            }
        };
    }

    /** For the user of a channel that has never had a pipe, who would otherwise see a command that hangs. */
    String explain(LinkLost lost) {
        return "sluice: Step %s on %s cannot be reached yet: %s. Still trying. If a firewall is in the way, open a port on"
                        .formatted(step, node, lost.getMessage())
                + " that node and name it with `sluice join --address HOST:PORT`.";
    }

    Instant now() {
        return clock.instant();
    }

    /** While the controller is away, the last grant may still do. */
    private Route route() {
        try {
            return router.route(step, node, purpose);
        } catch (LinkLost away) {
            if (last == null
                    || clock.instant()
                            .plus(CLOCK_MARGIN)
                            .isAfter(last.grant().grant().expires())) throw away;
            return last;
        }
    }

    private Pipe reach(Connection connection, Grant.Signed grant, long fromOffset) {
        Pipe pipe = connection.open();
        try {
            pipe.send(Messages.REQUEST, new Request.Reach(grant, node, fromOffset));
            if (pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES)) return pipe;
            throw new LinkLost("the agent does not know the step");
        } catch (RuntimeException failure) {
            pipe.close();
            throw failure;
        }
    }
}
