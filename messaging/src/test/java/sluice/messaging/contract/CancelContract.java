package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.HUGE;
import static sluice.messaging.contract.Rig.LARGE;
import static sluice.messaging.contract.Rig.assertSameBytes;
import static sluice.messaging.contract.Rig.expectAlone;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.Status;

interface CancelContract extends Contract {
    @Test
    default void aCancelledReceiveEndsOnceAndLeavesItsMessageToTheNext() {
        b().receive(A, 1, 0, rig().buffer(8), 1);
        b().receive(A, 1, 0, rig().buffer(8), 2);
        b().cancel(1);
        b().cancel(1);
        expectAlone(b(), 1, Status.CANCELLED);
        assertEquals(1, b().received().errors());
        a().inject(B, 1, rig().buffer(8));
        rig().expect(b(), 2, Status.OK);
        rig().roundTrip();
    }

    @Test
    default void cancellingWhatHasEndedOrNeverWasDoesNothing() {
        b().receive(A, 1, 0, rig().buffer(8), 1);
        a().inject(B, 1, rig().buffer(8));
        rig().until(() -> b().received().successes() == 1);
        b().cancel(1);
        b().cancel(99);
        rig().expect(b(), 1, Status.OK);
        rig().roundTrip();
    }

    @Test
    default void aCancelTakesOnlyTheEarliestOperationWithItsContext() {
        b().receive(A, 1, 0, rig().buffer(8), 5);
        b().receive(A, 2, 0, rig().buffer(8), 5);
        b().cancel(5);
        assertEquals(1, expectAlone(b(), 5, Status.CANCELLED).tag());
        rig().roundTrip();
    }

    @Test
    default void aCancelledSendIsNeverReceived() {
        a().send(B, 1, rig().buffer(LARGE), 1);
        rig().arrived(b(), 1);
        a().cancel(1);
        expectAlone(a(), 1, Status.CANCELLED);
        rig().roundTrip();
        assertFalse(b().unexpected().peek(ANY, 1, 0, new Completion()));
    }

    @Test
    default void aSendCanBeCancelledWhileItsPeerIsBeingConnected() {
        a().send(B, 1, rig().buffer(LARGE), 1);
        a().cancel(1);
        expectAlone(a(), 1, Status.CANCELLED);
        rig().roundTrip();
        assertFalse(b().unexpected().peek(ANY, 1, 0, new Completion()));
    }

    @Test
    default void aClaimWhoseMessageIsCancelledFails() {
        a().send(B, 1, rig().buffer(LARGE), 1);
        rig().until(() -> b().unexpected().claim(A, 1, 0, 2, new Completion()));
        a().cancel(1);
        expectAlone(a(), 1, Status.CANCELLED);
        rig().roundTrip();
        b().unexpected().receive(2, rig().buffer(LARGE));
        rig().expect(b(), 2, Status.ABANDONED);
    }

    @Test
    default void sendsToAPeerThatNeverPollsCanAllBeCancelled() {
        rig().roundTrip();
        MemorySegment sent = rig().buffer(16_000);
        for (int i = 0; i < 1000; i++) assertTrue(a().send(B, 1, sent, i));
        for (int i = 0; i < 1000; i++) a().cancel(i);
        Rig.untilAlone(() -> a().sent().successes() + a().sent().errors() == 1001);
        int succeeded = 0;
        Set<Long> ended = new HashSet<>();
        for (var completion = new Completion(); a().completions().poll(completion); ) {
            assertTrue(ended.add(completion.context()));
            if (completion.status() == Status.OK) succeeded++;
            else assertEquals(Status.CANCELLED, completion.status());
        }
        assertEquals(1000, ended.size());
        rig().roundTrip();
        for (int i = 0; i < succeeded; i++)
            b().messenger().withTimeout(Rig.PATIENCE).receive(A, 1, sent);
        assertFalse(b().unexpected().peek(A, 1, 0, new Completion()));
    }

    @Test
    default void whereverACancelFallsEachEndCompletesOnceAndASuccessIsWhole() {
        rig().roundTrip();
        MemorySegment sent = rig().pattern(3 << 20, 1);
        MemorySegment received = rig().buffer(3 << 20);
        for (int round = 0; round < 32; round++) {
            b().receive(A, round, 0, received.fill((byte) 0), 2);
            a().send(B, round, sent, 1);
            for (int step = 0; step < round / 2; step++)
                (step % 2 == 0 ? b() : a()).sent().successes();
            if (round % 2 == 0) b().cancel(2);
            a().cancel(1);
            Status send = rig().next(a()).status();
            if (send != Status.OK) b().cancel(2);
            if (rig().next(b()).status() == Status.OK) {
                assertEquals(Status.OK, send);
                assertSameBytes(sent, received);
            }
            rig().roundTrip();
        }
    }

    @Test
    default void anArenaClosedUnderAReceiveFailsThatReceiveAlone() {
        for (int size : new int[] {8, LARGE}) {
            try (var arena = Arena.ofConfined()) {
                b().receive(A, 1, 0, arena.allocate(size), 2);
            }
            a().send(B, 1, rig().buffer(size), 1);
            rig().expect(b(), 2, Status.BAD_BUFFER);
            rig().next(a());
            rig().roundTrip();
        }
    }

    @Test
    default void anArenaClosedInTheMiddleOfATransferFailsBothEnds() {
        for (boolean senders : new boolean[] {true, false}) {
            try (var arena = Arena.ofConfined()) {
                MemorySegment sent = senders ? arena.allocate(HUGE) : rig().buffer(HUGE);
                MemorySegment received = senders ? rig().buffer(HUGE) : arena.allocate(HUGE);
                sent.set(JAVA_BYTE, 0, (byte) 1);
                b().receive(A, 1, 0, received, 2);
                a().send(B, 1, sent, 1);
                rig().until(() -> received.get(JAVA_BYTE, 0) == 1);
            }
            rig().expect(a(), 1, senders ? Status.BAD_BUFFER : Status.ABANDONED);
            rig().expect(b(), 2, senders ? Status.ABANDONED : Status.BAD_BUFFER);
            rig().roundTrip();
        }
    }
}
