package sluice.messaging.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.messaging.AddressVector.ANY;
import static sluice.messaging.contract.Rig.A;
import static sluice.messaging.contract.Rig.B;
import static sluice.messaging.contract.Rig.LARGE;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.messaging.Address;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;

/** Four faults that libfabric has had. */
interface HistoryContract extends Contract {
    @Test
    default void aReceiveThatMatchesASavedMessageCountsOnItsCounter() {
        long expected = 0;
        for (int size : new int[] {0, 8, LARGE}) {
            for (boolean claimed : new boolean[] {false, true}) {
                a().send(B, 1, rig().buffer(size), Endpoint.SILENT);
                rig().arrived(b(), 1);
                assertEquals(expected, b().received().successes());
                if (claimed) {
                    assertTrue(b().unexpected().claim(A, 1, 0, Endpoint.SILENT, new Completion()));
                    b().unexpected().receive(Endpoint.SILENT, rig().buffer(size));
                } else {
                    b().receive(A, 1, 0, rig().buffer(size), Endpoint.SILENT);
                }
                long count = ++expected;
                rig().until(() -> b().received().successes() == count);
            }
        }
    }

    @Test
    default void aDisconnectThatArrivesWhileWeAreDisconnectingDoesNotDeadlock() throws Exception {
        for (int round = 0; round < 8; round++) {
            Endpoint one = rig().open(rig().secret, rig().options);
            Endpoint other = rig().open(rig().secret, rig().options);
            one.peers().insert(other.address());
            other.peers().insert(one.address());
            for (Endpoint each : List.of(one, other)) {
                for (int i = 0; i < 20; i++) each.send(0, 1, rig().buffer(16_000), Endpoint.SILENT);
                each.receive(0, 2, 0, rig().buffer(8), 2);
            }
            // In half the rounds they are still connecting.
            if (round % 2 == 0)
                rig().until(() -> one.sent().successes() > 0 && other.sent().successes() > 0);
            var together = new CyclicBarrier(2);
            boolean disconnectFirst = round < 4;
            List<Background> both = Stream.of(one, other)
                    .map(each -> new Background(() -> {
                        together.await();
                        if (disconnectFirst) {
                            each.peers().disconnect(0);
                            Rig.untilAlone(() -> each.received().errors() == 1);
                        }
                        each.close();
                    }))
                    .toList();
            for (Background each : both) each.join();
            rig().close(one);
            rig().close(other);
        }
    }

    @Test
    default void closingAnEndpointWhileItsEventsAreBeingDeliveredIsSafe() throws Exception {
        MemorySegment sent = rig().pattern(LARGE, 1);
        for (int round = 0; round < 4; round++) {
            Endpoint closing = Endpoint.open(rig().secret, rig().options);
            int peer = a().peers().insert(closing.address());
            MemorySegment received = rig().buffer(LARGE);
            var delivered = new AtomicInteger();
            var reader = new Background(() -> assertThrows(IllegalStateException.class, () -> {
                for (var completion = new Completion(); ; delivered.incrementAndGet()) {
                    closing.receive(ANY, 1, 0, received, 1);
                    assertTrue(closing.completions().await(completion, Rig.PATIENCE));
                }
            }));
            for (int i = 0; i < 100; i++) a().send(peer, 1, sent, 0, i % 3 == 0 ? LARGE : 64, Endpoint.SILENT);
            int enough = 1 + round;
            rig().until(() -> delivered.get() >= enough);
            closing.close();
            received.fill((byte) 0);
            reader.join();
            long ended = 100L * (round + 1);
            rig().until(() -> a().sent().successes() + a().sent().errors() == ended);
            Rig.assertSameBytes(rig().buffer(LARGE), received);
        }
    }

    @Test
    default void anOverlongOrMalformedAddressIsRefused() {
        String good = a().address().toString();
        assertEquals(a().address(), Address.parse(good));
        String overlong = good + "0".repeat(Address.MAX_LENGTH);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> Address.parse(overlong))
                .getMessage()
                .contains("at most 512"));
        for (String bad :
                List.of("", good.substring(0, 23), good + "/", good + "\n", good + "\0", " " + good, good + good)) {
            assertThrows(IllegalArgumentException.class, () -> Address.parse(bad), bad);
        }
        for (int i = 0; i < good.length(); i++) {
            String bad = good.substring(0, i) + '%' + good.substring(i + 1);
            assertThrows(IllegalArgumentException.class, () -> Address.parse(bad), bad);
        }
    }
}
