package sluice.web.output;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import sluice.api.ClusterStopping;
import sluice.web.route.Call;

/** Copies an output into a reply, a piece at a time. A reply that cannot be completed is broken off, never just ended. */
final class Transfer {
    private static final int PIECE_BYTES = 256 << 10;

    /** Nothing tells of a write on another node, so a file is looked at: the more rarely, the longer it has been quiet. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(20);

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final Call call;
    private final JobOutput output;
    private final long sizeAtStart;
    private long offset;
    private long left;

    Transfer(Call call, JobOutput output, long offset, long limit, long size) {
        this.call = call;
        this.output = output;
        this.offset = offset;
        left = limit;
        sizeAtStart = size;
        call.http()
                .header("Sluice-Offset", Long.toString(offset))
                .header("Sluice-Size", Long.toString(size))
                .header("Sluice-Restarts", Integer.toString(output.restarts()));
    }

    void sendWhatThereIs() throws IOException {
        left = Math.clamp(sizeAtStart - offset, 0, left);
        while (left > 0) if (!sendPiece()) return;
    }

    void follow() throws IOException {
        var changes = new Semaphore(1);
        try (var _ = output.watch(changes::release)) {
            requireGoingOn();
            body().flush();
            for (Duration pause = SHORTEST_PAUSE; left > 0; requireGoingOn()) {
                if (changes.drainPermits() > 0) output.refresh();
                if (sendPiece()) {
                    body().flush();
                    pause = SHORTEST_PAUSE;
                } else if (output.isComplete()) {
                    return;
                } else {
                    if (changes.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) changes.release();
                    if (pause.compareTo(LONGEST_PAUSE) < 0) pause = pause.plus(SHORTEST_PAUSE);
                }
            }
        } catch (InterruptedException _) {
            throw new InterruptedIOException("the server is stopping");
        }
    }

    private boolean sendPiece() throws IOException {
        byte[] piece = output.read(offset, (int) Math.min(left, PIECE_BYTES));
        body().write(piece);
        offset += piece.length;
        left -= piece.length;
        return piece.length > 0;
    }

    private void requireGoingOn() {
        if (!call.goesOn()) throw new ClusterStopping();
    }

    private OutputStream body() throws IOException {
        return call.http().res().getOutputStream();
    }
}
