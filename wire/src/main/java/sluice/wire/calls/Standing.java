package sluice.wire.calls;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.model.refusal.Refused;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;

/** A registration that is made again on each new connection. Since anything may have changed between, it then wakes. */
final class Standing implements Cluster.Registration {
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final Line line;
    private final Function<Connection, Pipe> register;
    private final Runnable onChange;
    private final Runnable onClose;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Pipe pipe;

    private Standing(Pipe first, Line line, Function<Connection, Pipe> register, Runnable onChange, Runnable onClose) {
        pipe = first;
        this.line = line;
        this.register = register;
        this.onChange = onChange;
        this.onClose = onClose;
    }

    static Standing start(
            Pipe first, Line line, Function<Connection, Pipe> register, Runnable onChange, Runnable onClose) {
        var standing = new Standing(first, line, register, onChange, onClose);
        Thread.ofVirtual().name("registration").start(standing::keep);
        return standing;
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        pipe.close();
        onClose.run();
    }

    private void keep() {
        var backoff = new Backoff(Duration.ofMillis(5), LONGEST_PAUSE);
        while (!closed.get()) {
            try {
                if (!pipe.hasEnded()) pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
                else if (!registerAgain()) continue;
                backoff.reset();
            } catch (LinkLost _) {
                backoff.pause();
                continue;
            } catch (Refused | ClusterStopping _) {
                // The command's next call meets the same answer, and can tell its user.
                onChange.run();
                close();
            }
            if (!closed.get()) onChange.run();
        }
        pipe.close();
    }

    private boolean registerAgain() {
        Connection connection = line.await(LONGEST_PAUSE);
        if (connection != null) pipe = register.apply(connection);
        return connection != null;
    }
}
