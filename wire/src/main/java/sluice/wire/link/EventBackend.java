package sluice.wire.link;

import io.netty.channel.ChannelFactory;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.channel.uring.IoUringSocketChannel;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.config.Network.Backend;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** One of Netty's ways to wait for sockets. */
record EventBackend(Backend kind) {
    /** The first of {@code wanted} that is available. Native code is loaded only for those that are tried. */
    static EventBackend choose(List<Backend> wanted, Predicate<Backend> available) {
        return wanted.stream()
                .filter(available)
                .findFirst()
                .map(EventBackend::new)
                .orElseThrow(() -> new Refused(
                        Code.UNSUPPORTED,
                        "None of EventBackend=" + words(wanted.stream()) + " is available on this machine.",
                        "Choose among those that are: "
                                + words(Stream.of(Backend.values()).filter(available)) + "."));
    }

    private static String words(Stream<Backend> kinds) {
        return kinds.map(kind -> kind.name().toLowerCase(Locale.ROOT)).collect(Collectors.joining(","));
    }

    static boolean isAvailable(Backend kind) {
        return switch (kind) {
            case IO_URING -> IoUring.isAvailable();
            case EPOLL -> Epoll.isAvailable();
            case NIO -> true;
        };
    }

    IoHandlerFactory handlers() {
        return switch (kind) {
            case IO_URING -> IoUringIoHandler.newFactory();
            case EPOLL -> EpollIoHandler.newFactory();
            case NIO -> NioIoHandler.newFactory();
        };
    }

    ChannelFactory<SocketChannel> sockets() {
        return () -> switch (kind) {
            case IO_URING -> new IoUringSocketChannel();
            case EPOLL -> new EpollSocketChannel();
            case NIO -> new NioSocketChannel();
        };
    }

    ChannelFactory<ServerSocketChannel> listeners() {
        return () -> switch (kind) {
            case IO_URING -> new IoUringServerSocketChannel();
            case EPOLL -> new EpollServerSocketChannel();
            case NIO -> new NioServerSocketChannel();
        };
    }
}
