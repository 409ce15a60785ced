package sluice.wire.link;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Network;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** The event loops of one daemon, and the way to make connections on them: TLS 1.3, with a certificate on both sides. */
public final class Transport implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Transport.class.getName());
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(3);
    private static final int MAX_LOOPS = 4;
    private static final int CPUS_A_LOOP = 4;
    private static final String[] PROTOCOLS = {"TLSv1.3"};

    /** The JDK's AES is fast only under the optimising compiler, which the daemon goes without. */
    private static final String[] CIPHERS = {"TLS_CHACHA20_POLY1305_SHA256", "TLS_AES_256_GCM_SHA384"};

    static {
        // Channels' ids never leave this process. Netty would look for a MAC address, and warn where there is none.
        System.getProperties().putIfAbsent("io.netty.machineId", "00:00:00:00:00:01");
    }

    private final EventBackend backend;
    private final EventLoopGroup loops;
    private final Handshakes handshakes;
    private final String version;
    private final Limits limits;
    private final Complaints complaints;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    public interface Listener extends AutoCloseable {
        int port();

        /** Leaves the connections open. */
        @Override
        void close();
    }

    public Transport(Network network, String version, Limits limits, Complaints complaints) {
        this.version = version;
        this.limits = limits;
        this.complaints = complaints;
        backend = EventBackend.choose(network.backends(), EventBackend::isAvailable);
        int cpus = Runtime.getRuntime().availableProcessors();
        handshakes = new Handshakes(Math.max(1, cpus / 2));
        int threads = Math.clamp(cpus / CPUS_A_LOOP, 1, MAX_LOOPS);
        loops = new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory("wire", true), backend.handlers());
    }

    public Complaints complaints() {
        return complaints;
    }

    public Network.Backend backend() {
        return backend.kind();
    }

    /** {@code reception} serves each connection's first pipe. */
    public Listener listen(Endpoint endpoint, SSLContext trust, Consumer<Pipe> reception) {
        var strangers = new Strangers(limits);
        var address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) throw cannotListen(endpoint, "no such host is known");
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(backend.listeners())
                .option(ChannelOption.SO_REUSEADDR, true)
                .childHandler(initializer(channel -> receive(channel, trust, reception, strangers)))
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) throw cannotListen(endpoint, reasonOf(bound.cause()));
        Channel socket = bound.channel();
        int port = ((InetSocketAddress) socket.localAddress()).getPort();
        LOG.log(
                System.Logger.Level.INFO,
                "Listening on " + new Endpoint(endpoint.host(), port) + ", with EventBackend="
                        + backend.kind().name().toLowerCase(Locale.ROOT));
        return new Listener() {
            @Override
            public int port() {
                return port;
            }

            @Override
            public void close() {
                socket.close().awaitUninterruptibly();
            }
        };
    }

    /** Returns once the versions agree. Throws {@link Refused} for a peer that is not trusted or of another version. */
    public Connection dial(Endpoint endpoint, SSLContext trust) {
        var address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) throw new LinkLost("no such host is known");
        if (loops.isShuttingDown()) throw new LinkLost("this daemon is stopping");
        var greeted = new CompletableFuture<Connection>();
        ChannelFuture connected = new Bootstrap()
                .group(loops)
                .channelFactory(backend.sockets())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) CONNECT_PATIENCE.toMillis())
                .handler(initializer(channel -> equip(channel, endpoint, trust, null, greeted)))
                .connect(address);
        try {
            if (!connected.await().isSuccess()) throw new LinkLost(reasonOf(connected.cause()));
            Connection connection = greeted.get();
            connection.admission().complete(true);
            return connection;
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException known ? known : new LinkLost(failed.toString());
        } catch (InterruptedException stopping) {
            var _ = connected.channel().close();
            throw Backoff.interrupted();
        }
    }

    @Override
    public void close() {
        connections.forEach(connection -> connection.close("this daemon is stopping"));
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        handshakes.close();
    }

    private void receive(SocketChannel channel, SSLContext trust, Consumer<Pipe> reception, Strangers strangers) {
        Connection connection =
                equip(channel, Endpoint.of(channel.remoteAddress()), trust, reception, new CompletableFuture<>());
        if (strangers.arrive(connection)) channel.pipeline().addFirst(strangers.guard(connection));
        else connection.drop(limits.strangers() + " connections are already waiting to authenticate");
    }

    private Connection equip(
            SocketChannel channel,
            Endpoint peer,
            SSLContext trust,
            @Nullable Consumer<Pipe> reception,
            CompletableFuture<Connection> greeted) {
        SSLEngine engine = trust.createSSLEngine();
        engine.setUseClientMode(reception == null);
        engine.setEnabledProtocols(PROTOCOLS);
        engine.setEnabledCipherSuites(CIPHERS);
        if (reception != null) engine.setNeedClientAuth(true);
        var tls = new SslHandler(
                engine, handshakes.executor(action -> channel.closeFuture().addListener(_ -> action.run())));
        // A stranger has a deadline of its own, which covers the handshake.
        tls.setHandshakeTimeoutMillis(reception == null ? limits.strangerTime().toMillis() : 0);
        var connection = new Connection(channel, tls, peer, limits, complaints, reception);
        channel.pipeline()
                .addLast(
                        tls,
                        new FlushConsolidationHandler(
                                FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true),
                        new IdleStateHandler(
                                limits.silence().toMillis(),
                                limits.beatInterval().toMillis(),
                                0,
                                TimeUnit.MILLISECONDS),
                        new Frame.Codec(),
                        new Greeter(connection, version, reception == null, greeted));
        connections.add(connection);
        channel.closeFuture().addListener(_ -> connections.remove(connection));
        return connection;
    }

    private static ChannelInitializer<SocketChannel> initializer(Consumer<SocketChannel> equip) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(SocketChannel channel) {
                equip.accept(channel);
            }
        };
    }

    /** The system's words, without the call and the address that Netty puts around them. */
    private static String reasonOf(Throwable failure) {
        return String.valueOf(failure.getMessage()).replaceAll("^.*failed[^:]*: |: \\S*/\\S*$", "");
    }

    private static Refused cannotListen(Endpoint endpoint, String why) {
        return new Refused(
                Code.BAD_VALUE,
                "Cannot listen on " + endpoint + ": " + why + ".",
                "Give an address of this machine, and a port that is free.");
    }
}
