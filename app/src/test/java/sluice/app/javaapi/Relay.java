package sluice.app.javaapi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import sluice.app.Sandbox;

/** Stands between a client and a test's server, notes the requests, and loses what it is told to. */
final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final int serverPort;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AtomicBoolean losesCreation = new AtomicBoolean();
    private volatile boolean cut;
    private volatile UnaryOperator<String> alteration = UnaryOperator.identity();

    Relay(String serverUrl) throws IOException {
        serverPort = URI.create(serverUrl).getPort();
        Thread.startVirtualThread(this::accept);
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + door.getLocalPort());
    }

    long requests(String start) {
        return requests.stream().filter(line -> line.startsWith(start)).count();
    }

    /** The next reply of 201, which the server sends once it has made the job. */
    void loseNextCreation() {
        losesCreation.set(true);
    }

    void alterRequests(UnaryOperator<String> how) {
        alteration = how;
    }

    void cut() {
        cut = true;
        sockets.forEach(Relay::hangUp);
    }

    void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        door.close();
        cut();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = door.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                sockets.addAll(List.of(client, server));
                Thread.startVirtualThread(() -> pass(client, server, this::request));
                Thread.startVirtualThread(() -> pass(server, client, this::reply));
            }
        } catch (IOException closed) {
            sockets.forEach(Relay::hangUp);
        }
    }

    private String request(String text) {
        requests.add(text);
        return alteration.apply(text);
    }

    private String reply(String text) {
        return text.startsWith("HTTP/1.1 201") && losesCreation.getAndSet(false) ? null : text;
    }

    /** It hangs up when the filter gives null. */
    private void pass(Socket from, Socket to, UnaryOperator<String> filter) {
        var buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                String text = cut ? null : filter.apply(new String(buffer, 0, count, ISO_8859_1));
                if (text == null) return;
                to.getOutputStream().write(text.getBytes(ISO_8859_1));
            }
        } catch (IOException hungUp) {
            // Both ends are closed by now.
        }
    }

    private static void hangUp(Socket socket) {
        Sandbox.unchecked(() -> {
            socket.close();
            return socket;
        });
    }
}
