package sluice.wire.link;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;

/** Holds the connections that have not yet been admitted to their limits of number, size and time. */
final class Strangers {
    /** Dropping younger ones would let a crowd of honest nodes keep each other from ever finishing a handshake. */
    private static final Duration OLD_ENOUGH_TO_DROP = Duration.ofSeconds(2);

    private final Limits limits;
    private final SequencedMap<Connection, Long> arrivalNanos = new LinkedHashMap<>(); // Guarded by this.

    Strangers(Limits limits) {
        this.limits = limits;
    }

    /** Returns false if there is no room for it. */
    boolean arrive(Connection connection) {
        Map.Entry<Connection, Long> oldest = null;
        synchronized (this) {
            long now = System.nanoTime();
            if (arrivalNanos.size() >= limits.strangers()) {
                if (now - arrivalNanos.firstEntry().getValue() < OLD_ENOUGH_TO_DROP.toNanos()) return false;
                oldest = arrivalNanos.pollFirstEntry();
            }
            arrivalNanos.put(connection, now);
        }
        if (oldest != null) oldest.getKey().drop("it had not authenticated, and its place was needed");
        var _ = connection.admission().whenComplete((_, _) -> leave(connection));
        return true;
    }

    /** Goes first in the pipeline, ahead of TLS. */
    ChannelHandler guard(Connection connection) {
        return new ChannelInboundHandlerAdapter() {
            private long bytes;

            @Override
            public void handlerAdded(ChannelHandlerContext context) {
                var deadline = context.executor()
                        .schedule(
                                () -> connection.drop("it did not authenticate in time"),
                                limits.strangerTime().toNanos(),
                                TimeUnit.NANOSECONDS);
                var _ = connection.admission().whenComplete((_, _) -> deadline.cancel(false));
            }

            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                var received = (ByteBuf) message;
                if (!connection.isAdmitted()) bytes += received.readableBytes();
                if (bytes <= limits.strangerBytes()) {
                    context.fireChannelRead(received);
                    return;
                }
                received.release();
                connection.drop("it sent more than " + limits.strangerBytes() + " bytes without authenticating");
            }
        };
    }

    private synchronized void leave(Connection connection) {
        arrivalNanos.remove(connection);
    }
}
