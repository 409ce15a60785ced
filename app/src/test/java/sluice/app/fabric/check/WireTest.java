package sluice.app.fabric.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import sluice.messaging.Endpoint;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Secret;

class WireTest {
    @Test
    void aLostPeerDoesNotFailTheNextWhetherOrNotItSpins() throws Exception {
        var secret = Secret.random();
        Options shm = Options.defaults().provider(Provider.SHM);
        var buffer = MemorySegment.ofArray(new byte[8]);
        try (var endpoint = Endpoint.open(secret, shm)) {
            int self = endpoint.peers().insert(endpoint.address());
            for (boolean spinning : new boolean[] {false, true}) {
                int gone;
                try (var other = Endpoint.open(secret, shm)) {
                    gone = endpoint.peers().insert(other.address());
                }
                assertThrows(IOException.class, () -> new Wire(endpoint, gone, spinning).exchange(buffer, buffer));
                var wire = new Wire(endpoint, self, spinning);
                wire.send(buffer.asSlice(0, 3));
                assertEquals(3, wire.receive(buffer));
            }
        }
    }
}
