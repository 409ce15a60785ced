package sluice.wire.steps;

import sluice.model.step.StepKey;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Route;

/** The controller, as one caller's channels need it. Both methods throw {@link LinkLost} while it cannot be reached. */
public interface Router {
    Route route(StepKey step, String node, Grant.Purpose purpose);

    Connection controller();
}
