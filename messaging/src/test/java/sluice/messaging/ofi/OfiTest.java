package sluice.messaging.ofi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sluice.messaging.AddressVector;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Secret;
import sluice.messaging.Status;
import sluice.messaging.contract.Rig;
import sluice.messaging.pipe.Frame;

/** What the contract does not cover, because only libfabric has it. */
class OfiTest {
    private static final Options OFI = Options.defaults().provider(Provider.OFI).host(InetAddress.getLoopbackAddress());

    @BeforeAll
    static void needsLibfabric() {
        Installed.assumeLibfabric();
    }

    @Test
    void anUnknownProviderIsRefusedByName() {
        var refusal = assertThrows(
                UncheckedIOException.class, () -> Endpoint.open(Secret.random(), OFI.ofiProvider("pigeon")));
        assertTrue(refusal.getMessage().contains("no provider 'pigeon'"), refusal.getMessage());
    }

    @Test
    void peersOnDifferentProvidersAreToldSo() {
        try (var rig = new Rig(OFI.ofiProvider("shm"))) {
            Endpoint other = rig.another(OFI.ofiProvider("tcp"));
            other.send(Rig.A, 1, rig.buffer(8), 1);
            String detail = rig.expect(other, 1, Status.PEER_LOST).detail();
            assertTrue(detail.contains("give both one FI_PROVIDER"), detail);
        }
    }

    @Test
    void aPacketWithoutItsPipesKeyIsNotHeard() throws IOException {
        try (var rig = new Rig(OFI.ofiProvider("shm"))) {
            rig.roundTrip();
            Libfabric library = Libfabric.load();
            String name = SharedFiles.nameFor(System.nanoTime());
            Port stranger = SharedFiles.open(library, library.choose("shm", InetAddress.getLoopbackAddress()), name);
            try {
                MemorySegment target = stranger.structure();
                target.setString(
                        0,
                        SharedFiles.nameFor(
                                HexFormat.fromHexDigitsToLong(rig.a.address().toString(), 7, 23)));
                long peer = stranger.insert(target);
                for (int sequence = 0; sequence < 4; sequence++) {
                    Packet packet = stranger.newPacket(sequence);
                    packet.label(0, sequence, Frame.EAGER, 1, 0);
                    rig.until(() -> stranger.send(packet, peer) == 0);
                }
                rig.roundTrip();
                assertFalse(rig.a.unexpected().peek(AddressVector.ANY, 0, -1, new Completion()));
            } finally {
                SharedFiles.close(stranger, name);
            }
        }
    }

    @Test
    void theFileOfAKilledProcessGoesWhenTheNextPortOpensAndThatOfALiveOneStays() throws IOException {
        String name = SharedFiles.nameFor(System.nanoTime());
        Path live = Files.createFile(Path.of("/dev/shm", name));
        Path orphan = Files.createFile(
                Path.of("/dev/shm", name.replace("-" + ProcessHandle.current().pid() + "-", "-99999999-")));
        try {
            Endpoint.open(Secret.random(), OFI.ofiProvider("shm")).close();
            assertTrue(Files.exists(live));
            assertFalse(Files.exists(orphan));
        } finally {
            Files.deleteIfExists(live);
            Files.deleteIfExists(orphan);
        }
    }

    @Test
    void aProgramKeepsItsNullChecksAndShutdownHooksAndLeavesNoFileAtSigterm() throws Exception {
        var builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName());
        builder.environment().remove("IPATH_NO_BACKTRACE");
        Process process = builder.redirectErrorStream(true).start();
        try {
            assertEquals("caught", process.inputReader().readLine());
            assertEquals(1, filesOf(process));
            process.toHandle().destroy();
            assertEquals("hook", process.inputReader().readLine());
            process.waitFor();
            assertEquals(0, filesOf(process));
        } finally {
            process.destroyForcibly();
        }
    }

    private static long filesOf(Process process) throws IOException {
        try (var files = Files.list(Path.of("/dev/shm"))) {
            return files.filter(file -> file.toString().matches(".*/sluice-ofi-\\d+-" + process.pid() + "-.*"))
                    .count();
        }
    }

    static final class Program {
        private Program() {}

        static void main() throws IOException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            try (var _ = Endpoint.open(Secret.random(), OFI.ofiProvider("shm"))) {
                try {
                    System.out.println(lengthOf(new int[1][]));
                } catch (NullPointerException _) {
                    System.out.println("caught");
                }
                System.in.transferTo(System.out);
            }
        }

        /** Even the interpreter leaves this check to SIGSEGV. */
        private static int lengthOf(int[][] rows) {
            return rows[0].length;
        }
    }
}
