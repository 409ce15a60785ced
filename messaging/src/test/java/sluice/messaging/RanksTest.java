package sluice.messaging;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import sluice.messaging.launcher.Launcher;

/** Tasks are threads here. */
class RanksTest {
    private static final int LARGE = 1 << 20;

    private final Map<String, String> values = new ConcurrentHashMap<>();

    @Test
    void aTaskAtABarrierStillSendsWhatAnotherNeedsToGetThere() throws Exception {
        var fences = new Phaser(2);
        var sender = new FutureTask<>(() -> {
            try (var ranks = join(0, fences);
                    var arena = Arena.ofConfined()) {
                assertTrue(ranks.endpoint().inject(1, 1, arena.allocate(8)));
                ranks.barrier();
                assertTrue(ranks.endpoint().send(1, 2, arena.allocate(LARGE), 0));
                return ranks.gather("sent");
            }
        });
        Thread.ofPlatform().daemon().start(sender);
        try (var ranks = join(1, fences)) {
            Messenger messenger = ranks.messenger().withTimeout(Duration.ofMinutes(1));
            var buffer = MemorySegment.ofArray(new byte[LARGE]);
            assertEquals(8, messenger.receive(0, 1, buffer));
            ranks.barrier();
            assertEquals(LARGE, messenger.receive(0, 2, buffer));
            assertEquals(List.of("sent", ""), ranks.gather(""));
        }
        assertEquals(List.of("sent", ""), sender.get());
    }

    @Test
    void aBarrierOutlastsItsEndpointAndAnInterruptButNotItsLauncher() throws IOException {
        var fences = new Phaser(1);
        try (var ranks = join(0, fences)) {
            ranks.endpoint().close();
            Thread.currentThread().interrupt();
            ranks.barrier();
            assertTrue(Thread.interrupted());
            fences.forceTermination();
            assertEquals(
                    "cannot reach the other tasks: it hung up",
                    assertThrows(UncheckedIOException.class, ranks::barrier).getMessage());
        }
    }

    private Ranks join(int rank, Phaser fences) throws IOException {
        return new Ranks(new SharedLauncher(rank, fences, values), Options.defaults());
    }

    private record SharedLauncher(int rank, Phaser fences, Map<String, String> values) implements Launcher {
        @Override
        public int size() {
            return fences.getRegisteredParties();
        }

        @Override
        public void put(String key, String value) {
            values.put(rank + key, value);
        }

        @Override
        public void fence() throws IOException {
            if (fences.arriveAndAwaitAdvance() < 0) throw new IOException("it hung up");
        }

        @Override
        public String get(int owner, String key) {
            return Objects.requireNonNull(values.get(owner + key));
        }

        @Override
        public void close() {}
    }
}
