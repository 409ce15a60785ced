package sluice.wire;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.InstantSource;
import sluice.model.config.Network;
import sluice.wire.calls.Patience;
import sluice.wire.link.Complaints;
import sluice.wire.link.Limits;
import sluice.wire.link.Transport;

/**
 * What only tests change.
 *
 * @param patience how long a command that cannot be resumed waits for the controller
 */
@RecordBuilder
record Tuning(InstantSource clock, String version, Limits limits, Duration patience) implements TuningBuilder.With {
    static Tuning usual() {
        return new Tuning(InstantSource.system(), Version.CURRENT, Limits.USUAL, Patience.USUAL);
    }

    Transport transport(Network network) {
        return new Transport(network, version, limits, new Complaints(clock));
    }
}
