package sluice.messaging.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;
import static sluice.messaging.contract.Rig.assertSameBytes;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Status;

interface UnexpectedContract extends Contract {
    @Test
    default void aSmallSendEndsBeforeItsReceiveIsPostedAndALargeOneOnlyAfter() {
        a().send(B, 1, rig().buffer(1 << 20), 1);
        a().send(B, 2, rig().buffer(8), 2);
        rig().expect(a(), 2, Status.OK);
        rig().roundTrip();
        b().receive(A, 1, 0, rig().buffer(1 << 20), 3);
        rig().expect(b(), 3, Status.OK);
        rig().expect(a(), 1, Status.OK);
    }

    @Test
    default void aPeekThatFindsNothingDoesNotStayPosted() {
        assertFalse(b().unexpected().peek(A, 1, 0, new Completion()));
        assertFalse(b().unexpected().claim(A, 1, 0, 5, new Completion()));
        a().inject(B, 1, rig().buffer(8));
        rig().arrived(b(), 1);
        rig().roundTrip();
    }

    @Test
    default void aPeekDescribesTheMessageAndLeavesIt() {
        a().inject(B, 0x15, rig().buffer(33));
        rig().arrived(b(), 0x15);
        var seen = new Completion();
        assertTrue(b().unexpected().peek(ANY, 0x10, 0xf, seen));
        assertEquals(List.of(A, 0x15L, 33L), List.of(seen.peer(), seen.tag(), seen.length()));
        assertEquals(0, b().received().successes());
        b().receive(A, 0x15, 0, rig().buffer(33), 1);
        rig().expect(b(), 1, Status.OK);
        assertFalse(b().unexpected().peek(ANY, 0, -1, seen));
    }

    @Test
    default void aClaimedMessageGoesOnlyToItsClaim() {
        for (int size : new int[] {50, LARGE}) {
            var seen = new Completion();
            a().send(B, 1, rig().pattern(size, 1), Endpoint.SILENT);
            rig().until(() -> b().unexpected().claim(A, 1, 0, 7, seen));
            assertFalse(b().unexpected().peek(A, 1, 0, new Completion()));
            assertThrows(IllegalArgumentException.class, () -> b().unexpected().claim(A, 1, 0, 7, new Completion()));

            b().receive(A, 1, 0, rig().buffer(size), 8);
            a().inject(B, 1, rig().buffer(3));
            assertEquals(3, rig().expect(b(), 8, Status.OK).length());

            MemorySegment received = rig().buffer(seen.length());
            b().unexpected().receive(7, received);
            rig().expect(b(), 7, Status.OK);
            assertSameBytes(rig().pattern(size, 1), received);
            assertThrows(IllegalArgumentException.class, () -> b().unexpected().receive(7, received));
        }
    }

    @Test
    default void aDiscardedMessageIsGoneAndItsSenderSucceeds() {
        for (int size : new int[] {50, LARGE}) {
            a().send(B, 1, rig().buffer(size), 1);
            rig().until(() -> b().unexpected().claim(ANY, 1, 0, 7, new Completion()));
            b().unexpected().discard(7);
            rig().expect(a(), 1, Status.OK);
            assertFalse(b().unexpected().peek(ANY, 0, -1, new Completion()));
        }
        rig().roundTrip();
    }
}
