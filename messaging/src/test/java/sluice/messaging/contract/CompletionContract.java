package sluice.messaging.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import sluice.messaging.AddressVector;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Status;

interface CompletionContract extends Contract {
    @Test
    default void aSilentSuccessIsOnlyCountedButASilentFailureIsQueuedToo() {
        b().receive(A, 1, 0, rig().buffer(8), Endpoint.SILENT);
        b().receive(A, 2, 0, rig().buffer(4), Endpoint.SILENT);
        a().inject(B, 1, rig().buffer(8));
        a().inject(B, 2, rig().buffer(8));
        assertEquals(2, rig().expect(b(), Endpoint.SILENT, Status.TRUNCATED).tag());
        rig().until(() -> b().received().successes() == 1 && a().sent().successes() == 2);
        assertEquals(1, b().received().errors());
        assertEquals(0, a().sent().errors());
        rig().roundTrip();
    }

    @Test
    default void aWaitOnACounterEndsAtItsThresholdOnAnErrorOrInTime() throws InterruptedException {
        rig().roundTrip();
        assertTrue(b().received().await(1, Duration.ZERO));
        assertFalse(b().received().await(2, Duration.ofMillis(2)));

        b().receive(A, 1, 0, rig().buffer(8), 1);
        b().cancel(1);
        assertFalse(b().received().await(2, Duration.ofDays(1)));

        b().receive(A, 1, 0, rig().buffer(8), 2);
        a().messenger().send(B, 1, rig().buffer(8));
        assertTrue(b().received().await(2, Rig.PATIENCE));
    }

    @Test
    default void aWaitOnTheQueueEndsInTimeOrOnAnInterrupt() throws InterruptedException {
        assertFalse(a().completions().await(new Completion(), Duration.ofMillis(2)));
        Thread.currentThread().interrupt();
        assertThrows(
                InterruptedException.class, () -> a().completions().await(new Completion(), Duration.ofDays(999_999)));
    }

    @Test
    default void anOperationTakesRoomUntilItsCompletionIsRead() {
        Endpoint shallow = rig().another(rig().options.depth(2));
        assertTrue(shallow.receive(ANY, 1, 0, rig().buffer(8), 1));
        assertTrue(shallow.receive(ANY, 1, 0, rig().buffer(8), 2));
        shallow.cancel(1);
        assertFalse(shallow.receive(ANY, 1, 0, rig().buffer(8), 3));
        rig().expect(shallow, 1, Status.CANCELLED);
        assertTrue(shallow.receive(ANY, 1, 0, rig().buffer(8), 3));
    }

    @Test
    default void badArgumentsAreRefusedAndPostNothing() {
        MemorySegment buffer = rig().buffer(1000);
        MemorySegment closed;
        try (var arena = Arena.ofConfined()) {
            closed = arena.allocate(8);
        }
        assertThrows(IllegalArgumentException.class, () -> a().send(2, 1, buffer, 1));
        assertThrows(IllegalArgumentException.class, () -> a().send(ANY, 1, buffer, 1));
        assertThrows(IllegalArgumentException.class, () -> a().send(B, 1, closed, 1));
        assertThrows(IllegalArgumentException.class, () -> a().inject(B, 1, buffer));
        assertThrows(IllegalArgumentException.class, () -> a().receive(AddressVector.UNKNOWN, 1, 0, buffer, 1));
        assertThrows(IllegalArgumentException.class, () -> a().receive(B, 1, 0, buffer.asReadOnly(), 1));
        assertThrows(IndexOutOfBoundsException.class, () -> a().send(B, 1, buffer, 1, 1000, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> a().receive(B, 1, 0, buffer, 0, -1, 1));
        rig().roundTrip();
    }

    /**
     * The JVM itself allocates now and then, as it links and compiles, and pools fill. So this asks for one window without a byte,
     * which a path that allocates for each message can never show.
     */
    @Test
    default void theSteadyPathAllocatesNothing() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        MemorySegment sent = rig().buffer(LARGE / 4);
        MemorySegment received = rig().buffer(LARGE / 4);
        var completion = new Completion();
        long[] sizes = {64, 4096, LARGE / 4};
        rig().roundTrip();
        long least = Long.MAX_VALUE;
        for (int window = 0; window < 200 && least > 0; window++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 60; i++) {
                boolean early = i % 2 == 0;
                if (early) b().receive(A, 1, 0, received, 2);
                a().send(B, 1, sent, 0, sizes[i % 3], 1);
                while (!early && !b().unexpected().peek(A, 1, 0, completion))
                    a().sent().successes();
                if (!early) b().receive(ANY, 0, -1, received, 2);
                while (!b().completions().poll(completion)) a().sent().successes();
                while (!a().completions().poll(completion)) b().sent().successes();
            }
            b().messenger().send(A, 1, MemorySegment.NULL);
            a().messenger().receive(B, 1, received);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertEquals(0, least, "the fewest bytes allocated for 61 messages");
    }
}
