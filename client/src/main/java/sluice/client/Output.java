package sluice.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** A job's output, asked for again from the next byte whenever the reply breaks off. One thread reads; any may close. */
final class Output extends InputStream {
    private final Rest rest;
    private final String path;
    private final IntSupplier restartsNow;
    private final Consumer<Output> onClose;
    private final Backoff backoff = new Backoff();
    private volatile InputStream body = InputStream.nullInputStream();
    private volatile boolean closed;
    private boolean connected;
    private boolean complete;
    private int restarts;
    private long offset;

    Output(Rest rest, String path, IntSupplier restartsNow, Consumer<Output> onClose) {
        this.rest = rest;
        this.path = path;
        this.restartsNow = restartsNow;
        this.onClose = onClose;
    }

    static void closeQuietly(InputStream reply) {
        try {
            reply.close();
        } catch (IOException ignored) {
            // Nothing more is wanted of it.
        }
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
        Objects.checkFromIndexSize(start, length, into.length);
        if (length == 0) return 0;
        while (!complete) {
            if (closed) throw new IOException("The stream is closed.");
            try {
                if (!connected) connect();
                int count = readOrLose(into, start, length);
                if (count > 0) return count;
            } catch (SluiceException failure) {
                if (!SluiceException.mayPass(failure)) throw new IOException(failure.getMessage(), failure);
            }
        }
        onClose.accept(this);
        return -1;
    }

    @Override
    public void close() {
        closed = true;
        closeQuietly(body);
        onClose.accept(this);
    }

    private void connect() throws IOException {
        Rest.Reply<InputStream> reply = rest.stream(path + "&follow=true&offset=" + offset, () -> !closed);
        body = reply.content();
        if (closed) close();
        checkAttempt((int) reply.headers().firstValueAsLong("Sluice-Restarts").orElse(0));
        connected = true;
    }

    /** Returns 0 if the reply is over, or has broken off. */
    private int readOrLose(byte[] into, int start, int length) throws IOException {
        int count;
        try {
            count = body.read(into, start, length);
        } catch (IOException broken) {
            disconnect();
            pause();
            return 0;
        }
        if (count >= 0) {
            offset += count;
            backoff.reset();
            return count;
        }
        disconnect();
        if (!closed) complete = checkAttempt(restartsNow.getAsInt());
        return 0;
    }

    /** Whether that is the attempt which is being read. Another can take its place only if nothing was read yet. */
    private boolean checkAttempt(int latest) throws IOException {
        if (latest == restarts) return true;
        if (offset > 0) {
            close();
            throw new IOException("The job was requeued, so its output begins again. Open a new stream.");
        }
        restarts = latest;
        return false;
    }

    private void disconnect() {
        connected = false;
        closeQuietly(body);
    }

    private void pause() throws InterruptedIOException {
        try {
            backoff.pause();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for a job's output.");
        }
    }
}
