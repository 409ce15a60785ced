package sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Collection;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One connection to the feed. A thread of its own reads it, and stays only so far ahead of whoever takes the events. */
final class EventStream {
    /** The type of the last event of every stream, which the server does not send. */
    static final String LOST = "lost";

    private static final int MAX_UNTAKEN = 1_000;
    private static final int MAX_USERS_NAMED = 200;

    private final InputStream body;
    private final Semaphore room = new Semaphore(MAX_UNTAKEN);
    private final Thread reader;

    record Event(EventStream from, String type, String data) {}

    private EventStream(InputStream body, Consumer<Event> taker) {
        this.body = body;
        reader = Threads.daemon("sluice-events", () -> read(taker));
    }

    static EventStream open(Rest rest, long after, Collection<Long> uids, Consumer<Event> taker) {
        String users = uids.size() > MAX_USERS_NAMED
                ? ""
                : uids.stream().map(String::valueOf).collect(Collectors.joining(",", "&user=", ""));
        var stream = new EventStream(
                rest.stream("/events?type=job&after=" + after + users, () -> true)
                        .content(),
                taker);
        stream.reader.start();
        return stream;
    }

    void taken() {
        room.release();
    }

    void close() {
        Output.closeQuietly(body);
        reader.interrupt();
    }

    private void read(Consumer<Event> taker) {
        try (var lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
            String type = "";
            String data = "";
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("event:"))
                    type = line.substring("event:".length()).strip();
                if (line.startsWith("data:")) data = line.substring("data:".length());
                if (!line.isEmpty() || data.isEmpty()) continue;
                room.acquire();
                taker.accept(new Event(this, type, data));
                data = "";
            }
        } catch (IOException | InterruptedException broken) {
            // The same as its end: the taker knows how far it came, and opens another.
        } finally {
            taker.accept(new Event(this, LOST, ""));
        }
    }
}
