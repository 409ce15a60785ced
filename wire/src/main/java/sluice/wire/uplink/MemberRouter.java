package sluice.wire.uplink;

import java.time.Duration;
import sluice.model.step.StepKey;
import sluice.wire.calls.Line;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.Route;
import sluice.wire.steps.Router;

/** Asks the controller for grants in the name of one command's user. */
public record MemberRouter(Line line, Request.Speaker speaker) implements Router {
    @Override
    public Route route(StepKey step, String node, Grant.Purpose purpose) {
        try (Pipe pipe = controller().open()) {
            pipe.send(Messages.REQUEST, new Request.FindRoute(speaker, step, node, purpose));
            return pipe.awaitAnswer(Messages.ROUTE, Messages.MAX_SMALL_BYTES);
        }
    }

    @Override
    public Connection controller() {
        Connection connection = line.await(Duration.ZERO);
        if (connection == null) throw new LinkLost("the controller is away");
        return connection;
    }
}
