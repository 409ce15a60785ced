package sluice.fabric.mad;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One port's way to the fabric. It may lose, delay or damage packets, and never repeats one by itself. One thread at a time sends, and
 * one receives. A port that has failed throws UncheckedIOException.
 */
public interface Transport extends AutoCloseable {
    sealed interface Arrival {
        record Received(Packet packet) implements Arrival {}

        /** Something that we sent is known to be lost, or to have gone unanswered. At least its header is kept. */
        record Returned(Mad mad) implements Arrival {}
    }

    /** The patience is how long an answer is awaited: zero if none is expected. */
    void send(Packet packet, Duration patience);

    /** Null if nothing came in that time. An interrupt may end the wait early. */
    @Nullable
    Arrival receive(Duration wait);

    /**
     * Says whether a subnet manager runs on this port, which only then is sent traps and others' requests.
     *
     * @throws Refused if another program has that role here, or we may not have it
     */
    void advertiseManager(boolean present);

    /** Called once nobody sends or receives any more. Takes bounded time. */
    @Override
    void close();
}
