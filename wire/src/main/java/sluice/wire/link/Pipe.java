package sluice.wire.link;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.wire.codec.Decoder;
import sluice.wire.codec.Encoder;
import sluice.wire.codec.Form;
import sluice.wire.codec.Malformed;

/**
 * Messages in both directions, for one call or one stream. A sender blocks once {@link #WINDOW_BYTES} are unread, so a
 * reader that stalls holds up only its own pipe. One thread receives and any may send, but never an event loop.
 *
 * <p>Either side ends it. What was sent before can still be received, and then everything throws {@link LinkLost}.
 */
public final class Pipe implements AutoCloseable {
    static final int WINDOW_BYTES = 256 << 10;

    /** Each credit frame is worth this. */
    private static final int CREDIT_BYTES = WINDOW_BYTES / 4;

    /** Charged for every chunk, since even the smallest takes memory. */
    private static final int CHUNK_OVERHEAD_BYTES = 32;

    private static final Form<Refusal> REFUSAL = Form.of(Refusal.class);

    private final Connection connection;
    private final long number;
    private final Object sending = new Object();
    private final CompletableFuture<String> end = new CompletableFuture<>();

    // Guarded by this.
    private final Deque<byte[]> unread = new ArrayDeque<>();
    private int uncreditedBytes;
    private int readBytes;
    private long allowanceBytes = WINDOW_BYTES;

    Pipe(Connection connection, long number) {
        this.connection = connection;
        this.number = number;
    }

    public Connection connection() {
        return connection;
    }

    /** The same on both sides, and never used again on this connection. */
    public long number() {
        return number;
    }

    public <T> void send(Form<T> form, T message) {
        send(out -> form.write(message, out));
    }

    public void send(Consumer<Encoder> message) {
        synchronized (sending) {
            var out = new Encoder(this::sendChunk);
            message.accept(out);
            out.finish();
        }
    }

    public <T> T receive(Form<T> form, long limitBytes) {
        return receive(form::read, limitBytes);
    }

    public <T extends @Nullable Object> T receive(Function<Decoder, T> reader, long limitBytes) {
        var in = new Decoder(this::nextChunk, limitBytes);
        T message = reader.apply(in);
        in.finish();
        return message;
    }

    /** Sends what {@link #awaitAnswer} returns. */
    public <T extends @Nullable Object> void answer(Form<T> form, T value) {
        send(out -> {
            out.flag(true);
            form.write(value, out);
        });
    }

    /** Makes {@link #awaitAnswer} throw. */
    void refuse(Refusal refusal) {
        send(out -> {
            out.flag(false);
            REFUSAL.write(refusal, out);
        });
    }

    public <T extends @Nullable Object> T awaitAnswer(Form<T> form, long limitBytes) {
        return this.<T>receive(
                in -> {
                    if (!in.flag()) throw new Refused(REFUSAL.read(in));
                    return form.read(in);
                },
                limitBytes);
    }

    public boolean hasEnded() {
        return end.isDone();
    }

    /** {@code action} must not block. */
    public void onEnd(Runnable action) {
        var _ = end.thenRun(action);
    }

    @Override
    public void close() {
        ended("it was closed");
        connection.release(this);
    }

    void ended(String why) {
        end.complete(why);
        synchronized (this) {
            notifyAll();
        }
    }

    synchronized void received(byte[] chunk) {
        uncreditedBytes += cost(chunk);
        if (uncreditedBytes > WINDOW_BYTES) throw new Malformed("it sent more than a pipe's window");
        unread.add(chunk);
        notifyAll();
    }

    synchronized void credited() {
        allowanceBytes += CREDIT_BYTES;
        notifyAll();
    }

    private void sendChunk(byte[] chunk) {
        synchronized (this) {
            while (allowanceBytes < cost(chunk) || hasEnded()) awaitChange();
            allowanceBytes -= cost(chunk);
        }
        connection.sendData(number, chunk);
    }

    private synchronized byte[] nextChunk() {
        while (unread.isEmpty()) awaitChange();
        byte[] chunk = unread.remove();
        readBytes += cost(chunk);
        if (readBytes >= CREDIT_BYTES) {
            readBytes -= CREDIT_BYTES;
            uncreditedBytes -= CREDIT_BYTES;
            connection.post(Frame.empty(Frame.Kind.CREDIT, number));
        }
        return chunk;
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void awaitChange() {
        if (hasEnded()) throw new LinkLost(end.join());
        try {
            wait();
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
    }

    private static int cost(byte[] chunk) {
        return chunk.length + CHUNK_OVERHEAD_BYTES;
    }
}
