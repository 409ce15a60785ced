package sluice.fabric.mad;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;
import sluice.fabric.testing.Logged;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.MemoryTransport;

@Timeout(150)
class MadChannelTest {
    private static final Packet REQUEST = Smp.get(Route.LOCAL, Smp.NODE_INFO, 0);
    private static final Packet REPLY = REQUEST.reply(REQUEST.mad().response(Mad.GET_RESPONSE, 0));

    private final BlockingQueue<Packet> sent = new LinkedBlockingQueue<>();
    private final MemoryTransport transport = new MemoryTransport((_, packet) -> sent.add(packet), _ -> {});
    private final List<Thread> threads = new ArrayList<>();

    @RegisterExtension
    final Logged logged = new Logged();

    @Test
    void aReplyGoesOutBeforeWaitingRequestsThoughTheWindowIsFull() throws InterruptedException {
        try (var channel = MadChannel.open(transport, MemoryFabric.PATIENT.withWindow(1))) {
            List<CompletableFuture<Mad>> answers = List.of(channel.request(REQUEST), channel.request(REQUEST));
            Packet first = sent.take();
            channel.reply(REPLY);
            assertEquals(REPLY, sent.take());

            transport.deliver(first.reply(first.mad().response(Mad.GET_RESPONSE, 0)));
            assertEquals(Smp.NODE_INFO, answers.getFirst().join().attribute());
            assertFalse(sent.take().mad().isResponse());
        }
    }

    @Test
    void silenceEndsARequestAfterItsAttempts() {
        try (var channel = MadChannel.open(transport, new Pacing(1, Duration.ofMillis(5), 3, 100))) {
            assertInstanceOf(Unanswered.class, failureOf(channel.request(REQUEST)));
            assertEquals(3, sent.size());
        }
    }

    @Test
    void closingJoinsTheThreadsAndReturnsEveryRequest() throws InterruptedException {
        var channel = MadChannel.open(transport, MemoryFabric.PATIENT, this::thread);
        var answers = Stream.generate(() -> channel.request(REQUEST)).limit(100).toList();
        sent.take();
        channel.close();

        assertTrue(answers.stream().allMatch(CompletableFuture::isCancelled));
        assertTrue(channel.request(REQUEST).isCancelled());
        assertTrue(threads.stream().noneMatch(Thread::isAlive));
        assertTrue(transport.isClosed());
    }

    @Test
    void closingReturnsThoughTheTransportHangs() {
        var entered = new Semaphore(0);
        var released = new Semaphore(0);
        var hanging = new MemoryTransport(
                (_, _) -> {
                    entered.release();
                    released.acquireUninterruptibly();
                },
                _ -> {});
        var channel = MadChannel.open(hanging, MemoryFabric.PATIENT);
        CompletableFuture<Mad> answer = channel.request(REQUEST);
        entered.acquireUninterruptibly();
        channel.close();

        assertTrue(answer.isCancelled());
        assertFalse(hanging.isClosed());
        released.release();
    }

    @Test
    void aStartThatFailsHalfWayLeavesNothingBehind() {
        ThreadFactory failing = task -> {
            if (threads.size() == 2) throw new OutOfMemoryError("unable to create native thread");
            return thread(task);
        };
        assertThrows(OutOfMemoryError.class, () -> MadChannel.open(transport, MemoryFabric.PATIENT, failing));
        assertTrue(threads.stream().noneMatch(Thread::isAlive));
        assertTrue(transport.isClosed());
    }

    @Test
    void aPortThatFailsFailsEveryRequest() {
        var gone = new UncheckedIOException(new IOException("gone"));
        var broken = new MemoryTransport(
                (_, _) -> {
                    throw gone;
                },
                _ -> {});
        try (var channel = MadChannel.open(broken, MemoryFabric.PATIENT)) {
            assertSame(gone, failureOf(channel.request(REQUEST)));
            assertSame(gone, failureOf(channel.request(REQUEST)));
        }
    }

    @Test
    void rubbishAndAServerThatThrowsAreSurvived() throws InterruptedException {
        try (var channel = MadChannel.open(transport, MemoryFabric.PATIENT)) {
            channel.serve(request -> {
                if (request.mad().modifier() == 1) throw new IllegalStateException("a test of the server");
                channel.reply(REPLY);
            });
            for (int length : List.of(0, 3, 23, 256)) transport.deliver(REQUEST.reply(new Mad(new byte[length])));
            transport.deliver(REPLY);
            transport.deliver(Smp.get(Route.LOCAL, Smp.SM_INFO, 1));
            transport.deliver(REQUEST);
            assertEquals(REPLY, sent.take());
            assertEquals(List.of(4L, 1L), List.of(logged.count("malformed"), logged.count("Could not serve")));
        }
    }

    @Test
    void aFullQueueRefusesARequest() {
        try (var channel = MadChannel.open(transport, MemoryFabric.PATIENT.withWindow(1))) {
            var answers = Stream.generate(() -> channel.request(REQUEST))
                    .limit(SendQueue.MAX_REQUESTS + 2)
                    .toList();
            assertTrue(answers.stream().anyMatch(CompletableFuture::isCompletedExceptionally));
        }
    }

    private Thread thread(Runnable task) {
        threads.add(Thread.ofPlatform().daemon().unstarted(task));
        return threads.getLast();
    }

    private static Throwable failureOf(CompletableFuture<Mad> answer) {
        return assertThrows(CompletionException.class, answer::join).getCause();
    }
}
