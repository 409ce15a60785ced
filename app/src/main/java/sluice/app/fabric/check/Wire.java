package sluice.app.fabric.check;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import sluice.messaging.Completion;
import sluice.messaging.Endpoint;
import sluice.messaging.Status;

/** Messages to and from one peer. Each call returns when its operations have ended, and throws why one failed. */
final class Wire {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long TAG = 1;
    private static final long CONTEXT = 1;

    private final Endpoint endpoint;
    private final int peer;
    private final boolean spinning;
    private final Completion done = new Completion();

    /** @param spinning whether to keep the processor while waiting, though others want it */
    Wire(Endpoint endpoint, int peer, boolean spinning) {
        this.endpoint = endpoint;
        this.peer = peer;
        this.spinning = spinning;
    }

    void send(MemorySegment outgoing) throws IOException, InterruptedException {
        endpoint.send(peer, TAG, outgoing, CONTEXT);
        finish(1);
    }

    /** Returns the message's length. */
    long receive(MemorySegment incoming) throws IOException, InterruptedException {
        endpoint.receive(peer, TAG, 0, incoming, CONTEXT);
        finish(1);
        return done.length();
    }

    void exchange(MemorySegment outgoing, MemorySegment incoming) throws IOException, InterruptedException {
        endpoint.receive(peer, TAG, 0, incoming, CONTEXT);
        endpoint.send(peer, TAG, outgoing, CONTEXT);
        finish(2);
    }

    private void finish(int operations) throws IOException, InterruptedException {
        for (int i = 0; i < operations; i++) {
            if (!next()) throw part("no answer in " + PATIENCE.toSeconds() + " s");
            if (done.status() != Status.OK) throw part(done.toString().replaceFirst(".*: ", ""));
        }
    }

    private boolean next() throws InterruptedException {
        if (!spinning) return endpoint.completions().await(done, PATIENCE);
        long since = System.nanoTime();
        while (!endpoint.completions().poll(done)) {
            if (System.nanoTime() - since > PATIENCE.toNanos()) return false;
        }
        return true;
    }

    /** Disconnects, so that the peer fails too, and leaves no completion for the next wire. */
    IOException part(String reason) {
        endpoint.peers().disconnect(peer);
        while (endpoint.completions().poll(done)) {}
        return new IOException(reason);
    }
}
