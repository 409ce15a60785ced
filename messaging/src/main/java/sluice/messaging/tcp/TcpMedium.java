package sluice.messaging.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sluice.messaging.Provider;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SocketName;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Routes;

/** Meets peers on a port of one interface, which the kernel chooses. */
public final class TcpMedium implements Medium {
    static final int TCP = 6;

    private static final int SO_KEEPALIVE = 9;
    private static final int NODELAY = 1;
    private static final int KEEPIDLE = 4;
    private static final int KEEPINTVL = 5;
    private static final int KEEPCNT = 6;
    private static final int SYNCNT = 7;

    private final Socket listener;
    private final InetSocketAddress address;

    public TcpMedium(Optional<InetAddress> chosen) throws IOException {
        // Without the scope that an interface's address may carry, which means nothing to a peer.
        InetAddress host = InetAddress.getByAddress((chosen.isPresent() ? chosen.get() : defaultHost()).getAddress());
        try {
            listener = Socket.listen(SocketName.of(new InetSocketAddress(host, 0)), TcpMedium::tune);
        } catch (SystemError failure) {
            throw new IOException("cannot listen on " + host.getHostAddress() + ": " + failure.getMessage(), failure);
        }
        address = new InetSocketAddress(host, listener.port());
    }

    public InetSocketAddress address() {
        return address;
    }

    @Override
    public Provider provider() {
        return Provider.TCP;
    }

    @Override
    public Socket listener() {
        return listener;
    }

    @Override
    public boolean reaches(Routes peer) {
        return peer.tcp() != null;
    }

    @Override
    public Socket dial(Routes peer) throws SystemError {
        return dial(requireNonNull(peer.tcp()));
    }

    public static Socket dial(InetSocketAddress address) throws SystemError {
        return Socket.connect(SocketName.of(address), TcpMedium::tune);
    }

    @Override
    public Pipe admit(Socket socket) {
        return new TcpPipe(socket);
    }

    @Override
    public Pipe enter(Socket socket) {
        return new TcpPipe(socket);
    }

    /** A machine that stops answering is given up in about 30 s. Accepted sockets inherit all this. */
    private static void tune(Socket socket) throws SystemError {
        socket.set(TCP, NODELAY, 1);
        socket.set(TCP, SYNCNT, 4);
        socket.set(Socket.SOL_SOCKET, SO_KEEPALIVE, 1);
        socket.set(TCP, KEEPIDLE, 10);
        socket.set(TCP, KEEPINTVL, 5);
        socket.set(TCP, KEEPCNT, 4);
    }

    private static InetAddress defaultHost() throws SocketException {
        List<InetAddress> usable = new ArrayList<>();
        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (each.isUp()) usable.addAll(Collections.list(each.getInetAddresses()));
        }
        usable.removeIf(host -> host.isLoopbackAddress() || host.isLinkLocalAddress());
        return named().filter(usable::contains)
                .or(() -> usable.stream().min(Comparator.comparing(host -> host instanceof Inet6Address)))
                .orElseGet(InetAddress::getLoopbackAddress);
    }

    private static Optional<InetAddress> named() {
        try {
            return Optional.of(InetAddress.getLocalHost());
        } catch (UnknownHostException _) {
            return Optional.empty();
        }
    }
}
