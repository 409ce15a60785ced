package sluice.web.route;

import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.RequestIds;
import sluice.model.command.Command;
import sluice.model.refusal.Code;

/** One request to one route. Its handler's thread, a virtual one, owns it. */
public final class Call {
    public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    /** Room for the largest script and the largest environment, with their escapes. */
    public static final int MAX_BODY_BYTES = 16 << 20;

    private static final int PIECE_BYTES = 64 << 10;
    private static final Pattern KEY_FORM = Pattern.compile("[ -~]{1,200}");

    private final Context http;
    private final Query query;
    private final @Nullable Visit visit;
    private @Nullable Cluster cluster;

    /** {@code visit} is null for an open route. */
    public Call(Context http, Route route, @Nullable Visit visit) {
        this.http = http;
        this.visit = visit;
        query = new Query(Objects.requireNonNullElse(http.queryString(), ""), route.parameters());
    }

    public Context http() {
        return http;
    }

    public Query query() {
        return query;
    }

    /** As the token's user sees it. */
    public Cluster cluster() {
        if (cluster == null) cluster = visit().cluster(requestId());
        return cluster;
    }

    /** For {@link Cluster#execute}. With an Idempotency-Key, a repeat of the request then changes nothing. */
    public String key() {
        return http.method().name() + " " + http.path();
    }

    public boolean isRepeatable() {
        return http.header(IDEMPOTENCY_KEY) != null;
    }

    public <T> T body(Class<T> type) {
        return Bodies.read(content(), type);
    }

    /** The body's bytes, which it says are JSON. */
    public byte[] content() {
        String type = Objects.requireNonNullElse(http.contentType(), "");
        if (!type.split(";", 2)[0].strip().toLowerCase(Locale.ROOT).equals(Route.JSON))
            throw new Problem(415, Code.BAD_VALUE.name(), "Content-Type", "Send the body as " + Route.JSON + ".");
        if (http.req().getContentLengthLong() > MAX_BODY_BYTES) throw tooLarge();
        var content = new ByteArrayOutputStream();
        try {
            InputStream in = http.req().getInputStream();
            for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                if (content.size() + piece.length > MAX_BODY_BYTES) throw tooLarge();
                visit().reserve(piece.length);
                content.writeBytes(piece);
            }
        } catch (IOException _) {
            throw Problem.bad(Bodies.WHOLE, "The body broke off before its end.");
        }
        return content.toByteArray();
    }

    /**
     * Whether a long reply should go on: the client is there, its token is good and the server is not stopping. Ask
     * every second or so.
     */
    public boolean goesOn() {
        // A server otherwise learns of a closed connection only by writing, and a quiet job gives it nothing to write.
        // A client has nothing to send during a reply, so reading finds nothing or the end.
        EndPoint socket = connection(http).getConnection().getEndPoint();
        try {
            return visit().lasts() && socket.fill(BufferUtil.allocate(1)) == 0;
        } catch (IOException reset) {
            return false;
        }
    }

    public static ConnectionMetaData connection(Context http) {
        return ServletContextRequest.getServletContextRequest(http.req()).getConnectionMetaData();
    }

    void reply(Object value) {
        http.result(Json.MAPPER.writeValueAsBytes(value));
    }

    private String requestId() {
        String key = http.header(IDEMPOTENCY_KEY);
        if (key == null) return RequestIds.fresh(Instant.now());
        // Without slashes, no key can pass for another user's.
        if (KEY_FORM.matcher(key).matches())
            return Command.KEYED + key.replace("%", "%25").replace("/", "%2F");
        throw Problem.bad(IDEMPOTENCY_KEY, "The key must be 1 to 200 printable ASCII characters, such as a UUID.");
    }

    private Visit visit() {
        return Objects.requireNonNull(visit, "an open route has no caller");
    }

    private static Problem tooLarge() {
        return new Problem(
                413,
                Code.OVER_LIMIT.name(),
                Bodies.WHOLE,
                "The body is over the limit of " + (MAX_BODY_BYTES >> 20) + " MiB. Keep data in files.");
    }
}
