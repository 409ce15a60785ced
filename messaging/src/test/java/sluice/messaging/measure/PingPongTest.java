package sluice.messaging.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.contract.Rig;

class PingPongTest {
    @Test
    void aPayloadThatArrivesChangedIsNoticed() {
        try (var rig = new Rig(Options.defaults().provider(Provider.SHM))) {
            // A whole batch of a follower that answers with zeros, sent in advance.
            for (long tag : new long[] {1, 2, 2, 3}) rig.b.inject(A, tag, rig.buffer(8));
            rig.arrived(rig.a, 3);
            var leader = new PingPong(rig.a.messenger(), B, 8, Arena.ofAuto());
            var failure = assertThrows(IOException.class, () -> leader.lead(Duration.ZERO, Duration.ZERO));
            assertEquals("a payload arrived changed", failure.getMessage());
        }
    }
}
