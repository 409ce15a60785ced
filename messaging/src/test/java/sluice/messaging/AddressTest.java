package sluice.messaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    private static final String ID = "sluice/0123456789abcdef";

    @ParameterizedTest
    @ValueSource(
            strings = {"/shm:ffffffffffffffff", "/tcp:127.0.0.1:65535", "/shm:0000000000000001/tcp:[0:0:0:0:0:0:0:1]:1"
            })
    void anAddressReadsBackAsItWasWritten(String routes) {
        assertEquals(ID + routes, Address.parse(ID + routes).toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/tcp:localhost:80",
                "/tcp:127.0.0.1",
                "/tcp:127.0.0.1:0",
                "/tcp:127.0.0.1:65536",
                "/tcp:127.0.0.256:80",
                "/tcp:127.0.0.01:80",
                "/tcp:127.0.1:80",
                "/tcp:[:::]:80",
                "/shm:../../etc/passwd",
                "/shm:0000000000000001/shm:0000000000000001",
                "/udp:127.0.0.1:80"
            })
    void aMalformedAddressIsRefusedWithItsRemedy(String routes) {
        var refusal = assertThrows(IllegalArgumentException.class, () -> Address.parse(ID + routes));
        assertTrue(refusal.getMessage().endsWith("pass the text of Endpoint.address() unchanged"), refusal::getMessage);
    }

    @Test
    void aSecretIsReadOnlyWholeAndNeverShown() {
        var secret = Secret.random();
        assertEquals(secret.encode(), Secret.decode(secret.encode()).encode());
        assertFalse(secret.toString().contains(secret.encode()));
        String cut = secret.encode().substring(1);
        assertFalse(assertThrows(IllegalArgumentException.class, () -> Secret.decode(cut))
                .getMessage()
                .contains(cut));
    }
}
