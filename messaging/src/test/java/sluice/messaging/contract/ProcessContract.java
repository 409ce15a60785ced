package sluice.messaging.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static sluice.messaging.contract.Rig.HUGE;
import static sluice.messaging.contract.Rig.LARGE;
import static sluice.messaging.contract.Rig.assertSameBytes;
import static sluice.messaging.contract.Rig.expectAlone;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.messaging.Completion;
import sluice.messaging.Status;

/** With a peer in another process, which is really stopped and killed. */
interface ProcessContract extends Contract {
    @Test
    default void aTransferWithAStoppedPeerCanBeCancelledHalfwayAndItsBufferIsFreeAtOnce() throws Exception {
        try (var child = new PeerProcess(rig())) {
            try (var arena = Arena.ofConfined()) {
                beginToSend(child, arena.allocate(HUGE));
                child.stop();
                a().cancel(1);
                expectAlone(a(), 1, Status.CANCELLED);
            }
            child.resume();
            child.tell("finish");
            assertEquals("ABANDONED", child.answer());

            MemorySegment received = rig().buffer(HUGE);
            child.tell("send");
            a().receive(child.peer, 1, 0, received, 2);
            Rig.untilAlone(() -> a().received().errors() == 0 && received.get(JAVA_BYTE, 0) != 0);
            child.stop();
            a().cancel(2);
            assertEquals(HUGE, expectAlone(a(), 2, Status.CANCELLED).lost());
            Rig.fill(received, 3);
            child.resume();
            assertEquals("ABANDONED", child.answer());

            MemorySegment echo = rig().buffer(LARGE);
            child.tell("echo");
            a().messenger()
                    .withTimeout(Rig.PATIENCE)
                    .exchange(child.peer, rig().pattern(LARGE, 2), child.peer, echo, 2);
            assertSameBytes(rig().pattern(LARGE, 2), echo);
            assertSameBytes(rig().pattern(HUGE, 3), received);
            assertFalse(a().completions().poll(new Completion()));
        }
    }

    @Test
    default void aKilledPeerFailsItsOperationsAndLeavesNoFile() throws Exception {
        try (var child = new PeerProcess(rig())) {
            beginToSend(child, rig().buffer(HUGE));
            a().receive(child.peer, 1, 0, rig().buffer(8), 1);
            a().receive(child.peer, 1, 0, rig().buffer(8), 2);
            Set<String> shared = child.sharedFiles();
            child.kill();
            a().cancel(2);
            expectAlone(a(), 2, Status.CANCELLED);
            expectAlone(a(), 1, Status.PEER_LOST);
            expectAlone(a(), 1, Status.PEER_LOST);
            Rig.untilAlone(() -> shared.stream().noneMatch(name -> Files.exists(Path.of(name))));
            rig().roundTrip();
        }
    }

    private void beginToSend(PeerProcess child, MemorySegment buffer) throws IOException {
        buffer.set(JAVA_BYTE, 0, (byte) 1);
        child.tell("begin to receive");
        a().send(child.peer, 1, buffer, 1);
        assertEquals("begun", child.answer());
    }
}
