package sluice.web.route;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One operation. This one row both serves it and describes it in OpenAPI, and a query parameter that it does not list
 * is refused.
 *
 * @param path with its variables in braces, as in {@code /api/v1/jobs/{id}}
 * @param open it needs no token, and so has no cluster
 * @param body the record that its request holds
 */
public record Route(
        String method,
        String path,
        String summary,
        boolean open,
        List<Parameter> parameters,
        @Nullable Class<?> body,
        Reply reply,
        Handler handler) {
    public static final String JSON = "application/json";

    /** A query parameter, whose {@code type} is String, Long, Boolean or Instant. */
    public record Parameter(String name, Class<?> type, String description) {}

    /** What success looks like: a record as JSON, other content, or nothing. */
    public record Reply(
            int status,
            @Nullable String contentType,
            @Nullable Class<?> type) {}

    public interface Handler {
        void handle(Call call) throws IOException;
    }

    public interface Answer<T> {
        T to(Call call) throws IOException;
    }

    public static Draft get(String path, String summary) {
        return new Draft("GET", path, summary);
    }

    public static Draft post(String path, String summary) {
        return new Draft("POST", path, summary);
    }

    public static Draft delete(String path, String summary) {
        return new Draft("DELETE", path, summary);
    }

    /** A route that lacks only its handler. */
    public static final class Draft {
        private final String method;
        private final String path;
        private final String summary;
        private final List<Parameter> parameters = new ArrayList<>();
        private boolean open;
        private @Nullable Class<?> body;
        private int status = 200;

        private Draft(String method, String path, String summary) {
            this.method = method;
            this.path = path;
            this.summary = summary;
        }

        public Draft open() {
            open = true;
            return this;
        }

        public Draft query(String name, String description) {
            return query(name, String.class, description);
        }

        public Draft query(String name, Class<?> type, String description) {
            parameters.add(new Parameter(name, type, description));
            return this;
        }

        public Draft accepts(Class<?> type) {
            body = type;
            return this;
        }

        public Draft status(int success) {
            status = success;
            return this;
        }

        public <T> Route replies(Class<T> type, Answer<T> answer) {
            return finish(new Reply(status, JSON, type), call -> call.reply(answer.to(call)));
        }

        /** The handler writes the content itself. */
        public Route sends(String contentType, Handler handler) {
            return finish(new Reply(status, contentType, null), handler);
        }

        /** With no content, and by default the status 204. */
        public Route does(Handler handler) {
            return finish(new Reply(status == 200 ? 204 : status, null, null), handler);
        }

        private Route finish(Reply reply, Handler handler) {
            return new Route(method, path, summary, open, List.copyOf(parameters), body, reply, handler);
        }
    }
}
