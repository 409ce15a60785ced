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
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Secret;
import sluice.messaging.Status;

interface LossContract extends Contract {
    @Test
    default void aPeerThatClosesFailsWhatNamesItNowAndLaterButNoOtherReceive() {
        rig().roundTrip();
        a().receive(ANY, 1, 0, rig().buffer(8), 9);
        a().receive(B, 1, 0, rig().buffer(8), 1);
        a().send(B, 1, rig().buffer(LARGE), 1);
        rig().close(b());
        rig().expect(a(), 1, Status.PEER_LOST);
        rig().expect(a(), 1, Status.PEER_LOST);

        a().send(B, 1, rig().buffer(8), 2);
        rig().expect(a(), 2, Status.PEER_LOST);
        a().receive(B, 1, 0, rig().buffer(8), 3);
        rig().expect(a(), 3, Status.PEER_LOST);
        var seen = new Completion();
        assertTrue(a().unexpected().peek(B, 1, 0, seen));
        assertEquals(Status.PEER_LOST, seen.status());

        a().inject(A, 1, rig().buffer(8));
        rig().expect(a(), 9, Status.OK);
    }

    @Test
    default void aReceiveFromAPeerThatEndedBeforeAnyContactFails() {
        rig().close(b());
        a().receive(B, 1, 0, rig().buffer(8), 1);
        assertFalse(rig().expect(a(), 1, Status.PEER_LOST).detail().isEmpty());
    }

    @Test
    default void whatAPeerSentBeforeItClosedIsStillReceived() {
        for (int i = 0; i < 10; i++) a().send(B, i, rig().pattern(1000, i), Endpoint.SILENT);
        rig().until(() -> a().sent().successes() == 10);
        rig().close(a());
        b().receive(A, 99, 0, rig().buffer(8), 99);
        rig().expect(b(), 99, Status.PEER_LOST);
        for (int i = 9; i >= 0; i--) {
            MemorySegment received = rig().buffer(1000);
            b().messenger().receive(A, i, received);
            assertSameBytes(rig().pattern(1000, i), received);
        }
    }

    @Test
    default void aDisconnectFailsOperationsAtBothEnds() {
        rig().roundTrip();
        a().receive(B, 1, 0, rig().buffer(8), 1);
        b().receive(A, 1, 0, rig().buffer(8), 2);
        a().peers().disconnect(B);
        rig().expect(a(), 1, Status.PEER_LOST);
        rig().expect(b(), 2, Status.PEER_LOST);
    }

    @Test
    default void anEndpointWithAnotherSecretIsRefusedBothWays() {
        Endpoint stranger = rig().open(Secret.random(), rig().options);
        stranger.send(stranger.peers().insert(a().address()), 1, rig().buffer(8), 1);
        rig().expect(stranger, 1, Status.PEER_LOST);
        a().send(a().peers().insert(stranger.address()), 1, rig().buffer(8), 2);
        assertTrue(rig().expect(a(), 2, Status.PEER_LOST).detail().contains("secret"));
        rig().roundTrip();
        assertFalse(a().unexpected().peek(ANY, 0, -1, new Completion()));
        assertFalse(stranger.unexpected().peek(ANY, 0, -1, new Completion()));
    }

    @Test
    default void aClosedEndpointRefusesAllButClosingAndLeavesBuffersAlone() {
        rig().roundTrip();
        MemorySegment received = rig().buffer(8);
        b().receive(A, 1, 0, received, 1);
        rig().close(b());
        a().send(B, 1, rig().pattern(8, 1), 1);
        rig().next(a());
        assertSameBytes(rig().buffer(8), received);
        assertThrows(IllegalStateException.class, () -> b().send(A, 1, received, 1));
        assertThrows(IllegalStateException.class, () -> b().completions().poll(new Completion()));
        assertThrows(IllegalStateException.class, () -> b().cancel(1));
        b().close();
    }
}
