package sluice.cli.client;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;

/** Asks a daemon to describe itself. */
public final class Probe {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Probe() {}

    /** Empty if no daemon listens there, or if it does not answer in time. */
    public static Optional<Map<String, String>> ask(Path socket) {
        if (!Files.exists(socket)) return Optional.empty();
        try (var channel = new FrameChannel(SocketChannel.open(UnixDomainSocketAddress.of(socket)))) {
            Thread watchdog = Thread.ofPlatform().daemon().start(() -> closeWhenOverdue(channel));
            try {
                channel.send(Protocol.PROBE, Protocol.NO_CALL, new FieldWriter().flag(true));
                FieldReader reply = channel.receive();
                boolean alive = reply.u8() == Protocol.ALIVE && reply.u32() == Protocol.NO_CALL;
                return alive ? Optional.of(reply.pairs()) : Optional.empty();
            } finally {
                watchdog.interrupt();
            }
        } catch (IOException | BadFrame e) {
            return Optional.empty();
        }
    }

    private static void closeWhenOverdue(FrameChannel channel) {
        try {
            Thread.sleep(PATIENCE);
            channel.close();
        } catch (InterruptedException answered) {
            Thread.currentThread().interrupt();
        }
    }
}
