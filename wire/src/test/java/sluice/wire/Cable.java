package sluice.wire;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import sluice.wire.link.Endpoint;

/** A TCP relay on loopback that can be cut. It keeps its port when the hub behind it restarts. */
final class Cable implements AutoCloseable {
    private final ServerSocket entrance;
    private final List<Socket> nearEnds = new CopyOnWriteArrayList<>();
    private final List<Socket> farEnds = new CopyOnWriteArrayList<>();
    volatile int farPort;
    private volatile boolean cut;

    Cable(int farPort) {
        this.farPort = farPort;
        try {
            entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Thread.startVirtualThread(this::accept);
    }

    Endpoint endpoint() {
        return new Endpoint("127.0.0.1", entrance.getLocalPort());
    }

    /** Only the near side notices: the far side is left with connections that seem open. */
    void cut() {
        cut = true;
        nearEnds.forEach(Cable::discard);
    }

    void heal() {
        cut = false;
    }

    @Override
    public void close() {
        discard(entrance);
        nearEnds.forEach(Cable::discard);
        farEnds.forEach(Cable::discard);
    }

    private void accept() {
        while (!entrance.isClosed()) {
            Socket near = null;
            try {
                near = entrance.accept();
                nearEnds.add(near);
                if (cut) throw new IOException("cut");
                var far = new Socket(InetAddress.getLoopbackAddress(), farPort);
                farEnds.add(far);
                copy(near, far);
                copy(far, near);
            } catch (IOException refused) {
                if (near != null) discard(near);
            }
        }
    }

    private static void copy(Socket from, Socket to) {
        Thread.startVirtualThread(() -> {
            try {
                to.setTcpNoDelay(true);
                from.getInputStream().transferTo(to.getOutputStream());
            } catch (IOException _) {
                // Either end has gone.
            }
            if (!from.isClosed()) discard(to);
        });
    }

    private static void discard(Closeable socket) {
        try {
            socket.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
