package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;
import static sluice.messaging.contract.Rig.assertSameBytes;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.MessagingException;
import sluice.messaging.Messenger;
import sluice.messaging.Status;

interface MessengerContract extends Contract {
    @Test
    default void blockingCallsLeaveTheQueueToTheOthers() throws Exception {
        b().receive(A, 1, 0, rig().buffer(8), 1);
        MemorySegment sent = rig().pattern(LARGE, 1);
        var sender = new Background(() -> {
            a().messenger().send(B, 1, MemorySegment.NULL);
            a().messenger().send(B, 0x22, sent);
        });
        var received = MemorySegment.ofArray(new byte[LARGE]);
        var details = new Completion();
        assertEquals(LARGE, b().messenger().receive(ANY, 0x20, 0xf, received, details));
        sender.join();
        assertEquals(List.of(A, 0x22L), List.of(details.peer(), details.tag()));
        assertSameBytes(sent, received);
        rig().expect(b(), 1, Status.OK);
        rig().roundTrip();
    }

    @Test
    default void twoPeersCanExchangeLargeMessages() throws Exception {
        MemorySegment atA = rig().buffer(LARGE);
        MemorySegment atB = rig().buffer(LARGE);
        MemorySegment fromA = rig().pattern(LARGE, 1);
        MemorySegment fromB = rig().pattern(LARGE, 2);
        var other = new Background(() -> b().messenger().exchange(A, fromB, A, atB, 1));
        assertEquals(LARGE, a().messenger().exchange(B, fromA, B, atA, 1));
        other.join();
        assertSameBytes(fromA, atB);
        assertSameBytes(fromB, atA);
    }

    @Test
    default void aBlockingCallThatFailsSaysWhy() {
        a().inject(B, 1, rig().buffer(20));
        rig().arrived(b(), 1);
        assertEquals(
                "receive from peer 0 with tag 1: TRUNCATED: 20 bytes do not fit a buffer of 8",
                failure(Status.TRUNCATED, () -> b().messenger().receive(A, 1, rig().buffer(8))));
        Messenger hasty = b().messenger().withTimeout(Duration.ofMillis(3));
        assertTrue(failure(Status.CANCELLED, () -> hasty.receive(A, 1, rig().buffer(8)))
                .contains("longer than 3 ms"));
        rig().close(a());
        failure(Status.PEER_LOST, () -> b().messenger().exchange(A, rig().buffer(LARGE), ANY, rig().buffer(8), 1));
    }

    @Test
    default void anInterruptCancelsABlockingCallAndIsKept() throws Exception {
        MemorySegment buffer = rig().buffer(8);
        var waiter = new Background(() -> {
            failure(Status.CANCELLED, () -> b().messenger().receive(ANY, 1, buffer));
            assertTrue(Thread.interrupted());
        });
        waiter.asleep().interrupt();
        waiter.join();
        a().inject(B, 1, buffer);
        rig().arrived(b(), 1);
    }

    @Test
    default void closingWakesAThreadThatBlocks() throws Exception {
        MemorySegment buffer = rig().buffer(8);
        var waiter = new Background(() -> assertThrows(
                        IllegalStateException.class, () -> b().messenger().receive(ANY, 1, buffer)))
                .asleep();
        rig().close(b());
        waiter.join();
    }

    @Test
    default void threadsCanShareAnEndpoint() throws Exception {
        List<Background> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int self = i % 2;
            long tag = i / 2;
            MemorySegment sent = rig().buffer(8);
            MemorySegment received = rig().buffer(8);
            threads.add(new Background(() -> {
                for (long n = 0; n < 30; n++) {
                    sent.set(JAVA_LONG_UNALIGNED, 0, n + tag * 100);
                    (self == A ? a() : b()).messenger().exchange(1 - self, sent, 1 - self, received, tag);
                    assertSameBytes(sent, received);
                }
            }));
        }
        for (Background thread : threads) thread.join();
    }

    private static String failure(Status expected, Runnable call) {
        MessagingException failure = assertThrows(MessagingException.class, call::run);
        assertEquals(expected, failure.status(), failure::getMessage);
        return failure.getMessage();
    }
}
