package sluice.wire.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.wire.Checks.next;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class HandshakesTest {
    @Test
    void oneThatHasBegunGoesFirstThenTheNewestAndOneThatWasClosedNever() {
        var done = new LinkedBlockingQueue<String>();
        var busy = new CompletableFuture<Void>();
        try (var handshakes = new Handshakes(1)) {
            Executor begun = handshakes.executor(_ -> {});
            begun.execute(busy::join);
            handshakes.executor(_ -> {}).execute(() -> done.add("old"));
            begun.execute(() -> done.add("begun"));
            var closing = new CompletableFuture<Runnable>();
            handshakes.executor(closing::complete).execute(() -> done.add("closed"));
            handshakes.executor(_ -> {}).execute(() -> done.add("new"));
            closing.join().run();
            busy.complete(null);
            assertEquals(List.of("begun", "new", "old"), List.of(next(done), next(done), next(done)));
        }
    }
}
