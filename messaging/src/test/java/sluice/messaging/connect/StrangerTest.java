package sluice.messaging.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.contract.Rig;
import sluice.messaging.transport.Routes;

/** Callers that do not hold the secret. */
class StrangerTest {
    private static final byte[] HELLO =
            ByteBuffer.allocate(32).put("sluice\0\1".getBytes(US_ASCII)).array();
    private static final int CHALLENGE_BYTES = 48;

    private final Rig rig = new Rig(Options.defaults().provider(Provider.TCP));

    @AfterEach
    void closeRig() {
        rig.close();
    }

    @Test
    void aCallerThatSpeaksAnotherProtocolGetsNoAnswer() throws IOException {
        try (Socket socket = call()) {
            socket.getOutputStream().write(Arrays.copyOf("GET / HTTP/1.1\r\n".getBytes(US_ASCII), HELLO.length));
            assertEquals(-1, socket.getInputStream().read());
        }
        rig.roundTrip();
    }

    @Test
    void theCalleesOwnProofDoesNotServeItsCaller() throws IOException {
        try (Socket socket = call()) {
            socket.getOutputStream().write(HELLO);
            socket.getOutputStream().write(socket.getInputStream().readNBytes(CHALLENGE_BYTES), 16, 32);
            assertEquals(-1, socket.getInputStream().read());
        }
        rig.roundTrip();
    }

    @Test
    void silentCallersDoNotKeepPeersOut() throws IOException {
        List<Socket> silent = new ArrayList<>();
        try {
            while (silent.size() < 140) silent.add(call());
            rig.roundTrip();
            assertEquals(-1, silent.getFirst().getInputStream().read());
        } finally {
            for (Socket socket : silent) socket.close();
        }
    }

    private Socket call() throws IOException {
        InetSocketAddress address = Routes.parse(rig.b.address().toString()).tcp();
        var socket = new Socket(address.getAddress(), address.getPort());
        socket.setSoTimeout((int) Rig.PATIENCE.toMillis());
        return socket;
    }
}
