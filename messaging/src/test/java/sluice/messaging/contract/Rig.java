package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import sluice.messaging.Address;
import sluice.messaging.AddressVector;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Options;
import sluice.messaging.Secret;
import sluice.messaging.Status;

/** Endpoints that share a secret and know each other, all driven by the test's thread. A is peer 0 to all of them, and B peer 1. */
public final class Rig implements AutoCloseable {
    public static final int A = 0;
    public static final int B = 1;
    public static final int LARGE = 300_000;

    /** More than the rings or the kernel's buffers hold, so that a transfer stays half done while one end does not poll. */
    public static final int HUGE = 48 << 20;

    public static final Duration PATIENCE = Duration.ofSeconds(60);

    public final Secret secret = Secret.random();
    public final Options options;
    public final Endpoint a;
    public final Endpoint b;

    private final List<Endpoint> endpoints = new ArrayList<>();

    @SuppressWarnings("MustBeClosedChecker") // It is closed with the rig.
    private final Arena arena = Arena.ofShared();

    public Rig(Options chosen) {
        options = chosen.host(InetAddress.getLoopbackAddress());
        a = open(secret, options);
        b = open(secret, options);
        introduce(a);
        introduce(b);
    }

    /** An endpoint that knows nobody, and that nobody knows. */
    public Endpoint open(Secret itsSecret, Options itsOptions) {
        Endpoint endpoint = Endpoint.open(itsSecret, itsOptions);
        endpoints.add(endpoint);
        return endpoint;
    }

    /** One more endpoint, which knows A and B. */
    public Endpoint another(Options itsOptions) {
        return introduce(open(secret, itsOptions));
    }

    public void close(Endpoint endpoint) {
        endpoints.remove(endpoint);
        endpoint.close();
    }

    /** Zeroed memory that lasts as long as the rig. */
    public MemorySegment buffer(long bytes) {
        return arena.allocate(bytes);
    }

    /** Bytes that differ by their place and the seed, and of which none is zero. */
    public MemorySegment pattern(long bytes, int seed) {
        return fill(buffer(bytes), seed);
    }

    public static MemorySegment fill(MemorySegment buffer, int seed) {
        int period = (int) Math.min(buffer.byteSize(), 1021);
        var random = new Random(seed);
        for (long i = 0; i < period; i++) buffer.set(JAVA_BYTE, i, (byte) random.nextInt(1, 256));
        for (long done = period; done < buffer.byteSize(); done *= 2) {
            MemorySegment.copy(buffer, 0, buffer, done, Math.min(done, buffer.byteSize() - done));
        }
        return buffer;
    }

    public static void assertSameBytes(MemorySegment expected, MemorySegment actual) {
        assertEquals(-1, expected.mismatch(actual), "the first byte that differs");
    }

    /** Makes progress everywhere until the endpoint has a completion. */
    public Completion next(Endpoint endpoint) {
        var completion = new Completion();
        until(() -> endpoint.completions().poll(completion));
        return completion;
    }

    public Completion expect(Endpoint endpoint, long context, Status status) {
        return check(next(endpoint), context, status);
    }

    /** The same, while no other endpoint makes progress. */
    public static Completion expectAlone(Endpoint endpoint, long context, Status status) {
        var completion = new Completion();
        untilAlone(() -> endpoint.completions().poll(completion));
        return check(completion, context, status);
    }

    /** Waits until a message with that tag is kept at the endpoint. */
    public Completion arrived(Endpoint endpoint, long tag) {
        var seen = new Completion();
        until(() -> endpoint.unexpected().peek(AddressVector.ANY, tag, 0, seen));
        return seen;
    }

    /** Sends a message each way, which shows that both work, that all before has arrived, and that nothing else has completed. */
    public void roundTrip() {
        long tag = 0x70_6f_6e_67;
        for (int to : new int[] {B, A}) {
            Endpoint receiver = to == A ? a : b;
            MemorySegment received = buffer(8);
            assertTrue(receiver.receive(1 - to, tag, 0, received, tag));
            assertTrue((to == A ? b : a).inject(to, tag, pattern(8, to)));
            expect(receiver, tag, Status.OK);
            assertSameBytes(pattern(8, to), received);
        }
        assertFalse(a.completions().poll(new Completion()));
        assertFalse(b.completions().poll(new Completion()));
    }

    public void until(BooleanSupplier condition) {
        untilAlone(() -> {
            if (condition.getAsBoolean()) return true;
            for (Endpoint endpoint : endpoints) endpoint.sent().successes();
            return false;
        });
    }

    public static void untilAlone(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertTrue(System.nanoTime() < deadline, "it did not happen in time");
            if (tries > 50) LockSupport.parkNanos(200_000);
        }
    }

    @Override
    public void close() {
        endpoints.forEach(Endpoint::close);
        arena.close();
    }

    private Endpoint introduce(Endpoint endpoint) {
        endpoint.peers().insert(Address.parse(a.address().toString()));
        endpoint.peers().insert(Address.parse(b.address().toString()));
        return endpoint;
    }

    private static Completion check(Completion completion, long context, Status status) {
        assertEquals(context + " " + status, completion.context() + " " + completion.status(), completion::toString);
        return completion;
    }
}
