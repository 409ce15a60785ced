package sluice.messaging.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sluice.messaging.Address;
import sluice.messaging.AddressVector;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.Status;
import sluice.messaging.connect.Arrival;
import sluice.messaging.connect.Switchboard;
import sluice.messaging.contract.Rig;
import sluice.messaging.libc.Libc;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.shm.ShmMedium;
import sluice.messaging.tcp.TcpMedium;
import sluice.messaging.transport.Routes;
import sluice.messaging.transport.Transport;

/** A peer that holds the secret, but writes frames of its own making. */
class FaultyPeerTest {
    private static final long ID = 7;

    private Rig rig;
    private Pipe pipe;
    private int peer;

    @AfterEach
    void closeAll() {
        if (pipe != null) pipe.close();
        rig.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void eachViolationLosesThatPeerAlone(Provider provider) throws IOException {
        Map<String, Runnable> violations = Map.of(
                "no known kind", () -> write(99, 0, 0, 0),
                "negative size", () -> write(Frame.OFFER, 1, -1, 0),
                "never spent", () -> write(Frame.CREDIT, 1, 0, 0),
                "had credit for", () -> repeat(40, () -> write(Frame.EAGER, 2, 0, Frame.MAX_EAGER)),
                "more offers", () -> repeat(Transport.MAX_OPERATIONS + 1, () -> write(Frame.OFFER, 2, 8, 0)),
                "more bytes than", () -> afterOffer(() -> write(Frame.PART, 1, 0, 9)),
                "fewer bytes than", () -> afterOffer(() -> write(Frame.END, 1, 0, 0)));
        rig = new Rig(Options.defaults().provider(provider));
        for (var violation : violations.entrySet()) {
            connect();
            rig.a.receive(peer, 1, 0, rig.buffer(8), 1);
            violation.getValue().run();
            String detail = rig.expect(rig.a, 1, Status.PEER_LOST).detail();
            assertTrue(detail.contains(violation.getKey()), detail);
        }
        connect();
        rig.a.send(peer, 1, rig.buffer(Rig.LARGE), 1);
        write(Frame.ACCEPT, 1, Rig.LARGE + 1, 0);
        assertTrue(rig.expect(rig.a, 1, Status.PEER_LOST).detail().contains("more than was offered"));
        rig.roundTrip();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void randomFramesNeverReachBeyondABuffer(Provider provider) throws IOException {
        rig = new Rig(Options.defaults().provider(provider));
        var random = new Random(5);
        MemorySegment memory = rig.buffer(300);
        for (int round = 0; round < 25; round++) {
            connect();
            for (int i = 0; i < 4; i++) rig.a.receive(peer, 0, -1, memory, 100, 100, Endpoint.SILENT);
            for (int i = 0; i < 12; i++) {
                write(
                        random.nextInt(1, Frame.CREDIT),
                        random.nextLong(4),
                        random.nextLong(3) / 2 * 150,
                        random.nextInt(3) * 60);
            }
            write(99, 0, 0, 0);
            rig.until(this::isLost);
        }
        assertEquals(
                (1 + 4) * 25, rig.a.received().successes() + rig.a.received().errors());
        Rig.assertSameBytes(rig.buffer(100), memory.asSlice(0, 100));
        Rig.assertSameBytes(rig.buffer(100), memory.asSlice(200));
    }

    @Test
    void noiseOnAConnectionLosesThatPeerAlone() throws IOException {
        rig = new Rig(Options.defaults().provider(Provider.TCP));
        MemorySegment noise = rig.pattern(1000, 1);
        connect();
        rig.a.receive(peer, 0, -1, rig.buffer(8), 1);
        assertEquals(1000, Libc.SEND.call(pipe.descriptor(), noise.address(), noise.byteSize(), 0));
        assertTrue(rig.expect(rig.a, 1, Status.PEER_LOST).detail().contains("an overlong frame"));
        rig.roundTrip();
    }

    @Test
    void aMessageThatCannotBeFetchedIsAskedFor() throws IOException {
        rig = new Rig(Options.defaults().provider(Provider.SHM));
        connect();
        MemorySegment received = rig.buffer(500);
        rig.a.receive(peer, 1, 0, received, 1);
        assertTrue(pipe.write(Frame.OFFER, 1, 500, MemorySegment.ofArray(new long[] {8}), 0, Long.BYTES));
        rig.a.received().successes();
        write(Frame.PART, 1, 0, 500);
        write(Frame.END, 1, 0, 0);
        rig.expect(rig.a, 1, Status.OK);
        Rig.assertSameBytes(rig.pattern(500, 1), received);
    }

    private void connect() throws IOException {
        if (pipe != null) pipe.close();
        long id = ID + rig.a.peers().size();
        Routes target = Routes.parse(rig.a.address().toString());
        Medium medium =
                target.tcp() == null ? new ShmMedium(new Random().nextLong(), true) : new TcpMedium(rig.options.host());
        try (var _ = medium.listener();
                var switchboard = Switchboard.start(id, rig.secret, List.of())) {
            switchboard.dial(target, medium);
            Rig.untilAlone(() -> {
                pipe = switchboard.poll() instanceof Arrival.Connected connected ? connected.pipe() : null;
                return pipe != null;
            });
        }
        String name = rig.a
                .address()
                .toString()
                .replaceFirst("/\\w+", "/" + HexFormat.of().toHexDigits(id));
        peer = rig.a.peers().insert(Address.parse(name));
        write(Frame.EAGER, -1, 0, 0);
        rig.a.messenger().withTimeout(Rig.PATIENCE).receive(AddressVector.ANY, -1, MemorySegment.NULL);
    }

    private void afterOffer(Runnable next) {
        write(Frame.OFFER, 1, 8, 0);
        next.run();
    }

    private void write(int kind, long first, long second, int length) {
        MemorySegment payload = Rig.fill(MemorySegment.ofArray(new byte[length]), 1);
        rig.until(() -> (pipe.flush() && pipe.write(kind, first, second, payload, 0, length)) || isLost());
        rig.until(() -> pipe.flush() || isLost());
    }

    private boolean isLost() {
        return rig.a.unexpected().peek(peer, Long.MAX_VALUE, 0, new Completion());
    }

    private static void repeat(int times, Runnable action) {
        for (int i = 0; i < times; i++) action.run();
    }
}
