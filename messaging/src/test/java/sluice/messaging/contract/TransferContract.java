package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;
import static sluice.messaging.contract.Rig.assertSameBytes;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Status;

interface TransferContract extends Contract {
    @Test
    default void aMessageOfAnySizeArrivesWholeWhetherItsReceiveIsEarlyOrLate() {
        for (int size : new int[] {0, 1, 64, 104, 105, 4096, 16_384, 16_385, 65_537, (2 << 20) + 3}) {
            for (boolean early : new boolean[] {true, false}) {
                MemorySegment sent = rig().pattern(size, size);
                MemorySegment received = rig().buffer(size + 1);
                if (early) b().receive(A, size, 0, received, 2);
                a().send(B, size, sent, 1);
                if (!early) {
                    assertEquals(size, rig().arrived(b(), size).length());
                    b().receive(A, size, 0, received, 2);
                }
                Completion completion = rig().expect(b(), 2, Status.OK);
                assertEquals(
                        List.of(false, A, (long) size),
                        List.of(completion.isSend(), completion.peer(), completion.length()));
                assertTrue(rig().expect(a(), 1, Status.OK).isSend());
                assertSameBytes(sent, received.asSlice(0, size));
                assertEquals(0, received.get(JAVA_BYTE, size));
            }
        }
    }

    @Test
    default void partsOfBuffersOnOrOffTheHeapWillDo() {
        for (int size : new int[] {100, LARGE}) {
            for (int heap = 0; heap < 4; heap++) {
                MemorySegment from =
                        (heap & 1) == 0 ? rig().buffer(size + 7) : MemorySegment.ofArray(new byte[size + 7]);
                MemorySegment to =
                        (heap & 2) == 0 ? rig().buffer(size + 8) : MemorySegment.ofArray(new int[size / 4 + 2]);
                b().receive(A, 1, 0, to, 3, size, 2);
                a().send(B, 1, Rig.fill(from, heap).asReadOnly(), 7, size, 1);
                rig().expect(b(), 2, Status.OK);
                rig().expect(a(), 1, Status.OK);
                assertSameBytes(from.asSlice(7), to.asSlice(3, size));
                assertEquals(0, to.get(JAVA_BYTE, 2) | to.get(JAVA_BYTE, size + 3));
            }
        }
    }

    @Test
    default void aMessageTooLongFillsTheBufferAndTellsWhatWasLost() {
        for (int size : new int[] {100, LARGE}) {
            for (int room : new int[] {0, size - 30}) {
                MemorySegment sent = rig().pattern(size, 1);
                MemorySegment received = rig().buffer(size);
                b().receive(A, 1, 0, received, 0, room, 2);
                a().send(B, 1, sent, 1);
                Completion truncated = rig().expect(b(), 2, Status.TRUNCATED);
                assertEquals(room, truncated.length());
                assertEquals(size - room, truncated.lost());
                assertSameBytes(sent.asSlice(0, room), received.asSlice(0, room));
                assertEquals(0, received.get(JAVA_BYTE, room));
                rig().expect(a(), 1, Status.OK);
            }
        }
        assertEquals(4, b().received().errors());
        rig().roundTrip();
    }

    @Test
    default void anEndpointCanSendToItself() {
        for (int size : new int[] {8, LARGE}) {
            MemorySegment received = rig().buffer(size);
            a().send(A, 1, rig().pattern(size, 1), Endpoint.SILENT);
            a().receive(A, 1, 0, received, 2);
            assertEquals(A, rig().expect(a(), 2, Status.OK).peer());
            assertSameBytes(rig().pattern(size, 1), received);
        }
    }

    @Test
    default void anInjectedBufferIsFreeOnReturn() {
        MemorySegment sent = rig().pattern(Endpoint.MAX_INJECT, 1);
        MemorySegment received = rig().buffer(Endpoint.MAX_INJECT);
        assertTrue(a().inject(B, 1, sent));
        sent.fill((byte) 0);
        b().receive(A, 1, 0, received, 2);
        rig().expect(b(), 2, Status.OK);
        assertSameBytes(rig().pattern(Endpoint.MAX_INJECT, 1), received);
        rig().until(() -> a().sent().successes() == 1);
        assertFalse(a().completions().poll(new Completion()));
    }

    @Test
    default void aReceiverThatFallsBehindHoldsTheSenderBackAndLosesNothing() {
        Endpoint sender = rig().another(rig().options.depth(8));
        int source = b().peers().insert(sender.address());
        MemorySegment sent = rig().pattern(8192, 1);
        sender.inject(B, -1, MemorySegment.NULL);
        rig().arrived(b(), -1);
        int accepted = 0;
        for (int refusals = 0;
                refusals < 100;
                b().sent().successes(), sender.sent().successes()) {
            if (sender.send(B, accepted, sent, Endpoint.SILENT)) accepted++;
            else refusals++;
            assertTrue(accepted < 4096, "32 MiB were taken, though none was received");
        }
        MemorySegment received = rig().buffer(8192);
        for (int tag = 0; tag < accepted; tag++) {
            b().receive(source, 0, Long.MAX_VALUE, received.fill((byte) 0), tag);
            assertEquals(tag, rig().expect(b(), tag, Status.OK).tag());
            assertSameBytes(sent, received);
        }
    }

    @Test
    default void aMessageIsNotHeldUpByManyBeforeItThatNobodyWants() {
        MemorySegment sent = rig().pattern(8192, 1);
        for (int i = 0; i < 500; i++) assertTrue(a().send(B, 1, sent, Endpoint.SILENT));
        a().send(B, 2, sent, Endpoint.SILENT);
        b().receive(A, 2, 0, rig().buffer(8192), 2);
        rig().expect(b(), 2, Status.OK);
    }

    @Test
    default void manyPeersThatAllCallEachOtherAtOnceAreAllHeard() {
        List<Endpoint> all = Stream.generate(() -> rig().open(rig().secret, rig().options))
                .limit(5)
                .toList();
        for (Endpoint endpoint : all) all.forEach(other -> endpoint.peers().insert(other.address()));
        for (int peer = 0; peer < all.size(); peer++) {
            for (int self = 0; self < all.size(); self++) {
                int other = (self + peer) % all.size();
                all.get(self).receive(other, other, 0, rig().buffer(LARGE), Endpoint.SILENT);
                all.get(self).send(other, self, rig().buffer(LARGE), Endpoint.SILENT);
            }
        }
        rig().until(() -> all.stream()
                .allMatch(each -> each.received().successes() + each.sent().successes() == 10));
    }
}
