package sluice.wire.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.wire.Checks.assertRefused;
import static sluice.wire.Checks.await;
import static sluice.wire.Checks.next;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.model.config.Network;
import sluice.model.config.Network.Backend;
import sluice.model.refusal.Code;
import sluice.model.text.Bytes;
import sluice.wire.codec.Encoder;
import sluice.wire.codec.Form;
import sluice.wire.trust.Identity;

@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransportTest {
    private static final Form<Bytes> BYTES = Form.of(Bytes.class);
    private static final Duration NEVER = Duration.ofMinutes(5);
    private static final Limits SMALL = new Limits(8, 16 << 10, NEVER, 4, NEVER);
    private static final Bytes WORD = Bytes.of("word");
    private static SSLContext trust;

    private final List<String> complaints = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Bytes> beats = new LinkedBlockingQueue<>();
    private final List<Transport> transports = new ArrayList<>();
    private Endpoint endpoint;

    @BeforeAll
    static void makeKey(@TempDir Path folder) {
        trust = Identity.ofApplicant(folder, InstantSource.system()).trustingAnyKey();
    }

    @AfterEach
    void close() {
        transports.forEach(Transport::close);
    }

    @ParameterizedTest
    @EnumSource
    void eachBackendCarriesMoreThanAWindowAndAHeartbeat(Backend backend) {
        assumeTrue(EventBackend.isAvailable(backend), backend + " is not available here");
        Transport transport = listen(new Network(List.of(backend)), SMALL);
        assertEquals(backend, transport.backend());
        Connection connection = admitted(transport);
        var large = new byte[4 * Pipe.WINDOW_BYTES];
        new Random(1).nextBytes(large);
        assertEquals(new Bytes(large), echo(connection, new Bytes(large)));
        connection.beat(WORD);
        assertEquals(WORD, next(beats));
    }

    @Test
    void theFirstAvailableBackendIsChosenAndOtherwiseThoseThatAreAvailableAreListed() {
        List<Backend> wanted = List.of(Backend.IO_URING, Backend.NIO, Backend.EPOLL);
        assertEquals(
                Backend.NIO,
                EventBackend.choose(wanted, kind -> kind != Backend.IO_URING).kind());
        assertRefused(
                Code.UNSUPPORTED,
                "None of EventBackend=io_uring is available on this machine. Choose among those that are: epoll,nio.",
                () -> EventBackend.choose(List.of(Backend.IO_URING), kind -> kind != Backend.IO_URING));
    }

    @Test
    void garbageAndOlderTlsAreDroppedAndDisturbNobody() throws Exception {
        Connection member = admitted(listen(Network.DEFAULTS, SMALL));
        var noise = new byte[5000];
        new Random(1).nextBytes(noise);
        for (byte[] garbage : List.of(noise, Bytes.of("GET / HTTP/1.0\r\n\r\n").array())) {
            try (Socket socket = plainSocket()) {
                socket.getOutputStream().write(garbage);
                assertHangsUp(socket);
            }
        }
        try (SSLSocket socket = tlsSocket(trust)) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            assertThrows(IOException.class, socket::startHandshake);
        }
        try (SSLSocket socket = tlsSocket(trust)) {
            socket.getOutputStream().write(noise);
            assertHangsUp(socket);
        }
        await(() -> complaints.size() == 4);
        assertTrue(complaints.getFirst().endsWith("dropped, because it does not speak TLS"), complaints.toString());
        assertEquals(WORD, echo(member, WORD));
    }

    @Test
    void aStrangerMaySendLittleAndOpenOnePipe() {
        Transport transport = listen(Network.DEFAULTS, SMALL);
        Connection talkative = transport.dial(endpoint, trust);
        assertThrows(LinkLost.class, () -> echo(talkative, new Bytes(new byte[4 * SMALL.strangerBytes()])));
        awaitComplaint("bytes without authenticating");
        Connection hasty = transport.dial(endpoint, trust);
        hasty.open();
        hasty.open();
        awaitComplaint("opened a pipe out of turn");
    }

    @Test
    void strangersAreFewAndHaveADeadline() throws IOException {
        listen(Network.DEFAULTS, new Limits(1, 16 << 10, Duration.ofMillis(700), 4, NEVER));
        try (Socket first = plainSocket();
                Socket second = plainSocket()) {
            assertHangsUp(second);
            assertHangsUp(first);
        }
        awaitComplaint("1 connections are already waiting");
        awaitComplaint("did not authenticate in time");
    }

    @Test
    void pipesAreLimitedAndOneThatOverrunsItsWindowCostsItsConnection() {
        Connection connection = admitted(listen(Network.DEFAULTS, SMALL));
        var pipes = new ArrayList<Pipe>();
        for (int i = 0; i < SMALL.pipes(); i++) pipes.add(connection.open());
        assertRefused(Code.OVER_LIMIT, "4 calls and streams", connection::open);
        // Its echo is never read, so the server stops reading too.
        pipes.getFirst().send(BYTES, new Bytes(new byte[2 * Pipe.WINDOW_BYTES]));
        var chunk = new Bytes(new byte[Encoder.MAX_CHUNK_BYTES]);
        for (int i = 0; i < 20; i++) {
            connection.post(new Frame(Frame.Kind.DATA, pipes.getFirst().number(), chunk));
        }
        awaitComplaint("more than a pipe's window");
    }

    @Test
    void aPeerThatFallsSilentIsLost() {
        listen(Network.DEFAULTS, SMALL);
        Transport listener = transport(Network.DEFAULTS, new Limits(8, 16 << 10, NEVER, 4, Duration.ofMillis(300)));
        // The server speaks only once a minute, and the first handshake of a cold JVM may itself take too long.
        LinkLost lost =
                assertThrows(LinkLost.class, () -> admitted(listener).open().receive(BYTES, Pipe.WINDOW_BYTES));
        assertEquals("it fell silent", lost.getMessage());
    }

    @Test
    void anAddressThatIsTakenOrMistypedIsNamed() {
        Transport transport = listen(Network.DEFAULTS, SMALL);
        assertRefused(
                Code.BAD_VALUE,
                "Cannot listen on " + endpoint + ": Address already in use.",
                () -> transport.listen(endpoint, trust, _ -> {}));
        assertEquals("[fd00::1]:7", Endpoint.parse("[fd00::1]:7").toString());
        assertEquals(new Endpoint("head", 0), Endpoint.parse("head", 0));
        for (String bad : List.of("head", ":7", "head:65536", "a b:7", "fd00::1:7")) {
            assertRefused(Code.BAD_VALUE, "is not a host and a port", () -> Endpoint.parse(bad));
        }
    }

    @Test
    void complaintsAreFewAndEachIsOneLine() {
        var now = new AtomicReference<>(Instant.EPOCH);
        var log = new Complaints(now::get, complaints::add);
        for (int i = 0; i < Complaints.MAX_LINES_A_PERIOD + 5; i++) log.about("peer", "one\ntwo");
        assertEquals(Complaints.MAX_LINES_A_PERIOD, complaints.size());
        assertFalse(complaints.getFirst().contains("\n"));
        now.set(Instant.EPOCH.plus(Complaints.PERIOD));
        log.about("peer", "again");
        assertEquals("peer: again (5 more were left out)", complaints.getLast());
    }

    /** A server that echoes, and admits whoever has had one echo. */
    private Transport listen(Network network, Limits limits) {
        Transport transport = transport(network, limits);
        var listener = transport.listen(new Endpoint("127.0.0.1", 0), trust, first -> {
            Bytes hello = first.receive(BYTES, Integer.MAX_VALUE);
            first.connection().admit(pipe -> pipe.send(BYTES, pipe.receive(BYTES, Integer.MAX_VALUE)), beats::add);
            first.send(BYTES, hello);
        });
        endpoint = new Endpoint("127.0.0.1", listener.port());
        return transport;
    }

    private Transport transport(Network network, Limits limits) {
        transports.add(new Transport(network, "test", limits, new Complaints(InstantSource.system(), complaints::add)));
        return transports.getLast();
    }

    private Connection admitted(Transport transport) {
        Connection connection = transport.dial(endpoint, trust);
        assertEquals(WORD, echo(connection, WORD));
        return connection;
    }

    private static Bytes echo(Connection connection, Bytes content) {
        try (Pipe pipe = connection.open()) {
            pipe.send(BYTES, content);
            return pipe.receive(BYTES, Integer.MAX_VALUE);
        }
    }

    private void awaitComplaint(String words) {
        await(() -> complaints.stream().anyMatch(line -> line.contains(words)));
    }

    private Socket plainSocket() throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), endpoint.port());
    }

    private SSLSocket tlsSocket(SSLContext context) throws IOException {
        return (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), endpoint.port());
    }

    private static void assertHangsUp(Socket socket) {
        try {
            socket.getInputStream().readAllBytes();
        } catch (IOException _) {
            // A reset is a way to hang up too.
        }
    }
}
