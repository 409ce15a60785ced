package sluice.messaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.messaging.contract.Rig;

class ProviderChoiceTest {
    private final Rig rig = new Rig(Options.defaults());

    @AfterEach
    void closeRig() {
        rig.close();
    }

    @Test
    void eachPeerGetsTheBestProviderThatReachesItAndOneReceiveHearsThemAll() {
        Endpoint far = rig.another(rig.options.provider(Provider.TCP));
        int farPeer = rig.a.peers().insert(far.address());
        assertEquals(Provider.SHM, rig.a.peers().provider(B));
        assertEquals(Provider.TCP, rig.a.peers().provider(farPeer));
        for (Endpoint sender : List.of(far, rig.b)) {
            rig.a.receive(AddressVector.ANY, 1, 0, rig.buffer(8), 1);
            sender.inject(A, 1, rig.buffer(8));
            assertEquals(
                    sender.address(),
                    rig.a.peers().address(rig.expect(rig.a, 1, Status.OK).peer()));
        }
    }

    @Test
    void aPeerOnAnotherNodeIsReachedByTcpOrRefusedAtOnce() {
        Endpoint other = rig.another(rig.options);
        Address elsewhere = Address.parse(other.address().toString().replaceFirst("shm:\\w+", "shm:" + "0".repeat(16)));
        int peer = rig.a.peers().insert(elsewhere);
        assertEquals(Provider.TCP, rig.a.peers().provider(peer));
        rig.a.inject(peer, 1, rig.buffer(8));
        rig.arrived(other, 1);

        Endpoint local = rig.another(rig.options.provider(Provider.SHM));
        assertThrows(IllegalArgumentException.class, () -> local.peers().insert(elsewhere));
        assertEquals(2, local.peers().size());
    }

    @Test
    void anAddressHasOneNumber() {
        assertEquals(B, rig.a.peers().insert(rig.b.address()));
        assertEquals(2, rig.a.peers().size());
    }

    @Test
    void closedEndpointsHoldNoSocketMappingOrThread() throws IOException {
        held(); // The JDK opens a socket of its own on first use.
        long before = held();
        try (var second = new Rig(Options.defaults())) {
            second.roundTrip();
            second.another(second.options.provider(Provider.TCP)).inject(A, 1, second.buffer(8));
            second.arrived(second.a, 1);
            assertTrue(held() > before);
        }
        assertEquals(before, held());
    }

    private static long held() throws IOException {
        long count = 0;
        try (var descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).toString().matches("(socket|anon_inode|/memfd):.*")) count++;
                } catch (NoSuchFileException _) {
                    // One of the JVM's own, closed meanwhile.
                }
            }
        }
        return count
                + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                        .filter(line -> line.contains("memfd:sluice"))
                        .count()
                + Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().equals("sluice-messaging"))
                        .count();
    }
}
