package sluice.fabric.testing;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import sluice.fabric.mad.Mad;

/** Ways for a {@link MemoryFabric} to misbehave. Each strikes after the node has acted, which is the harder case. */
public final class Mischiefs {
    private Mischiefs() {}

    public static MemoryFabric.Mischief losing(double share, Random random) {
        return (answer, to) -> {
            if (random.nextDouble() < share) to.giveBack(answer.mad());
            else to.deliver(answer);
        };
    }

    /** Cuts answers short, or overwrites their attribute's id or their data. */
    public static MemoryFabric.Mischief garbling(double share, Random random) {
        return (answer, to) -> {
            byte[] bytes = answer.mad().bytes();
            if (random.nextDouble() < share) {
                switch (random.nextInt(3)) {
                    case 0 -> bytes = Arrays.copyOf(bytes, random.nextInt(Mad.HEADER_BYTES, Mad.BYTES));
                    case 1 -> bytes[16] ^= 0x55;
                    default -> Arrays.fill(bytes, 64, 128, (byte) 0xEE);
                }
            }
            to.deliver(answer.reply(new Mad(bytes)));
        };
    }

    /** Holds each answer back for up to two milliseconds, so that they overtake each other, and then delivers it twice. */
    public static MemoryFabric.Mischief delaying(Random random) {
        return (answer, to) -> CompletableFuture.delayedExecutor(
                        random.nextInt(2_000), TimeUnit.MICROSECONDS, Runnable::run)
                .execute(() -> {
                    to.deliver(answer);
                    to.deliver(answer);
                });
    }

    /** Does something once, when so many answers have been given. */
    public static MemoryFabric.Mischief after(int answers, Runnable event) {
        var count = new AtomicInteger();
        return (answer, to) -> {
            to.deliver(answer);
            if (count.incrementAndGet() == answers) event.run();
        };
    }
}
