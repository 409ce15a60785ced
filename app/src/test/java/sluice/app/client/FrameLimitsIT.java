package sluice.app.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.app.Sandbox;
import sluice.model.fields.FieldWriter;

class FrameLimitsIT {
    private static final int MAX_WORDS = 524_288;

    @Test
    @Timeout(60)
    void theDaemonHangsUpOnAFrameOrARequestThatIsTooLargeAndServesTheNext() throws IOException {
        try (var daemon = new ScriptedDaemon()) {
            Sandbox shell = daemon.serveCallers((_, _) -> 7);
            assertEquals(-1, firstAnswer(daemon, ByteBuffer.allocate(4).putInt(0, FieldWriter.MAX_FRAME_BYTES + 1)));
            assertEquals(-1, firstAnswer(daemon, request(MAX_WORDS + 1)));
            assertEquals(1, firstAnswer(daemon, request(MAX_WORDS)));
            assertEquals(7, shell.run("demo").status());
        }
    }

    private static ByteBuffer request(int words) {
        var fields = new FieldWriter().text("id").text("demo");
        fields.texts(Collections.nCopies(words, "")).texts(List.of()).text("/").text("host");
        fields.u32(1).u32(0).u32(0).flag(false).flag(false).flag(false);
        return fields.u32(0).u32(0).pairs(Map.of()).finish(1, 1);
    }

    /** 1 if the daemon answers, and -1 if it hangs up. */
    private static int firstAnswer(ScriptedDaemon daemon, ByteBuffer bytes) throws IOException {
        try (var socket = SocketChannel.open(UnixDomainSocketAddress.of(daemon.socket()))) {
            while (bytes.hasRemaining()) socket.write(bytes);
            return socket.read(ByteBuffer.allocate(1));
        }
    }
}
