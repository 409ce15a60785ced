package sluice.web;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import sluice.model.user.User;
import sluice.web.access.Guard;
import sluice.web.access.Logins;
import sluice.web.openapi.OpenApi;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** The API and the dashboard on one port, with a virtual thread for each request. No other class starts Javalin. */
public final class WebServer implements AutoCloseable {
    private static final int BACKLOG = 1024;
    private static final int MAX_HEADER_BYTES = 32 << 10;
    private static final System.Logger LOG = System.getLogger(WebServer.class.getName());

    private final List<RouteGroup> groups;
    private final Logins logins;
    private final Dispatch dispatch;
    private final Javalin javalin;
    private final int port;

    /**
     * Where it listens.
     *
     * @param tls null for plain HTTP
     * @param names by which it may be called, besides addresses and localhost
     * @param maxConnections further ones wait in the backlog
     */
    public record Listening(
            InetSocketAddress address, @Nullable SSLContext tls, List<String> names, int maxConnections) {}

    private WebServer(Backend backend, Listening listening, ServerSocketChannel socket) {
        port = socket.socket().getLocalPort();
        logins = new Logins(backend.tokens(), backend.clock());
        dispatch = new Dispatch(backend);
        groups = new ArrayList<>(Catalogue.of(backend));
        groups.add(logins);
        List<Route> routes = OpenApi.withOwnRoute(
                groups.stream().flatMap(group -> group.routes().stream()).toList());
        javalin = Javalin.create(config -> {
            configure(config, listening);
            config.jetty.addConnector((server, http) -> connector(server, http, listening.tls(), socket));
            config.routes.before(new Guard(listening.names())::check);
            for (Route route : routes) {
                config.routes.addHttpHandler(
                        HandlerType.findOrCreate(route.method()), route.path(), http -> dispatch.serve(route, http));
                if (route.method().equals("GET")) config.routes.head(route.path(), http -> head(route, http));
            }
        });
    }

    /** Throws if the address cannot be had. */
    public static WebServer start(Backend backend, Listening listening) throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(listening.address(), BACKLOG);
            var server = new WebServer(backend, listening, socket);
            server.javalin.start();
            return server;
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }

    public int port() {
        return port;
    }

    /** The path of a link that logs this user in, for so long. */
    public String loginPath(User user, Duration lifetime) {
        return logins.link(user, lifetime);
    }

    /** Requests under way are cut off, and their clients ask the next daemon. */
    @Override
    public void close() {
        dispatch.stop();
        javalin.stop();
        for (RouteGroup group : groups) {
            try {
                if (group instanceof AutoCloseable resource) resource.close();
            } catch (Exception failure) {
                LOG.log(System.Logger.Level.WARNING, "The web server's stop was not clean", failure);
            }
        }
    }

    /** Javalin's own answer is 200, to anybody and about any job. A stream or a login must not begin for it. */
    private void head(Route route, Context http) throws IOException {
        if (Route.JSON.equals(route.reply().contentType())) dispatch.serve(route, http);
        else http.status(405).header("Allow", "GET");
    }

    private static void configure(JavalinConfig config, Listening listening) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.concurrency.useVirtualThreads = true;
        config.http.prefer405over404 = true;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        config.routes.exception(Exception.class, Failures::answer);
        config.routes.exception(HttpResponseException.class, Failures::answer);
        config.jetty.modifyServer(server -> {
            server.setErrorHandler(Failures::answerUnrouted);
            server.addBean(new NetworkConnectionLimit(listening.maxConnections(), server));
        });
        config.resourceHandler(new Pages());
    }

    private static ServerConnector connector(
            Server server, HttpConfiguration http, @Nullable SSLContext tls, ServerSocketChannel socket) {
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.setSendServerVersion(false);
        var factories = new ArrayList<ConnectionFactory>(List.of(new HttpConnectionFactory(http)));
        if (tls != null) {
            var keys = new SslContextFactory.Server();
            keys.setSslContext(tls);
            http.addCustomizer(new SecureRequestCustomizer(false)); // The guard judges names.
            factories.addFirst(
                    new SslConnectionFactory(keys, factories.getFirst().getProtocol()));
        }
        return new ServerConnector(server, 1, 1, factories.toArray(ConnectionFactory[]::new)) {
            @Override
            protected ServerSocketChannel openAcceptChannel() {
                return socket;
            }
        };
    }
}
