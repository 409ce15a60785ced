package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.function.Executable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** Waiting for what other threads bring about. */
public final class Checks {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Checks() {}

    public static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - start < PATIENCE.toNanos(), "it never happened");
            LockSupport.parkNanos(2_000_000);
        }
    }

    public static <T> T next(BlockingQueue<T> queue) {
        try {
            T item = queue.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertNotNull(item, "nothing came");
            return item;
        } catch (InterruptedException impatient) {
            throw new AssertionError(impatient);
        }
    }

    public static <T> CompletableFuture<T> meanwhile(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread)
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    public static void assertRefused(Code code, String words, Executable action) {
        Refused refused = assertThrows(Refused.class, action);
        assertTrue(refused.refusal().explanation().contains(words), refused.getMessage());
        assertEquals(code, refused.code());
    }
}
