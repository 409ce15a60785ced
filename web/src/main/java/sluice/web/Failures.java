package sluice.web;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import sluice.api.ClusterStopping;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.web.route.Call;
import sluice.web.route.Json;
import sluice.web.route.Problem;
import sluice.web.route.Route;
import sluice.web.slurmrestd.SlurmErrors;

/** Gives whatever ends a request early the one form of an error. */
final class Failures {
    private static final System.Logger LOG = System.getLogger(Failures.class.getName());

    private Failures() {}

    static void answer(Exception failure, Context http) {
        boolean clientLeft = failure instanceof IOException || failure.getCause() instanceof IOException;
        if (clientLeft && http.res().isCommitted()) breakOff(http);
        else send(problem(failure, http).detail(), http);
    }

    /** For a request that is not even HTTP, and so never reaches a route. */
    static boolean answerUnrouted(Request request, Response response, Callback done) {
        int status = response.getStatus();
        Object cause = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
        String message = "The request cannot be read: " + (cause == null ? HttpStatus.getMessage(status) : cause) + ".";
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, Route.JSON);
        response.getHeaders().put(HttpHeader.CONNECTION, "close"); // Jetty is about to, and would not say so.
        response.write(
                true,
                ByteBuffer.wrap(body(
                        new Problem.Detail(status, Code.BAD_VALUE.name(), null, message),
                        String.valueOf(request.getHttpURI().getPath()))),
                done);
        return true;
    }

    private static void send(Problem.Detail detail, Context http) {
        if (http.res().isCommitted()) {
            breakOff(http);
            return;
        }
        http.res().resetBuffer();
        if (detail.status() == 401) http.header("WWW-Authenticate", "Bearer");
        if (detail.status() == 429 || detail.status() == 503) http.header("Retry-After", "1");
        http.status(detail.status()).contentType(Route.JSON).result(body(detail, http.path()));
    }

    /** Ending a reply in order would pass a part off as the whole. */
    private static void breakOff(Context http) {
        Call.connection(http).getConnection().getEndPoint().close();
    }

    private static Problem problem(Exception failure, Context http) {
        return switch (failure) {
            case Problem problem -> problem;
            case Refused refused -> Problem.of(refused.refusal(), null);
            case ClusterStopping _, InterruptedIOException _ ->
                new Problem(503, Code.UNREACHABLE.name(), null, "The daemon is stopping. Try again when it is back.");
            case HttpResponseException unrouted ->
                new Problem(
                        unrouted.getStatus(),
                        "NO_SUCH_ROUTE",
                        null,
                        "There is no " + Excerpt.of(http.method().name() + " " + http.path())
                                + ". /api/v1/openapi.json lists the routes.");
            default -> {
                LOG.log(Level.ERROR, http.method().name() + " " + Excerpt.of(http.path()) + " failed", failure);
                yield new Problem(
                        500,
                        "BUG",
                        null,
                        "This is a bug in Sluice. The log that `sluice status` names has the details.");
            }
        };
    }

    private static byte[] body(Problem.Detail detail, String path) {
        return Json.MAPPER.writeValueAsBytes(
                SlurmErrors.areUsedAt(path) ? SlurmErrors.of(detail) : new Problem.ErrorJson(detail));
    }
}
