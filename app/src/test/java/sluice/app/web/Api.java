package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.app.Sandbox;
import sluice.web.route.Json;
import tools.jackson.databind.JsonNode;

/** Plain HTTP to one server, with the same headers on each request. A path without a slash first is under /api/v1. */
public record Api(HttpClient http, String url, Map<String, String> headers) {
    private static final HttpClient PLAIN = builder().build();

    public record Reply(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public String text() {
            return response.body();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        /** It must be a success. */
        public JsonNode json() {
            assertEquals(2, status() / 100, text());
            return Json.MAPPER.readTree(text());
        }

        /** Such as {@code 400 options.time}. */
        public String fault() {
            return status() + " "
                    + Json.MAPPER.readTree(text()).at("/error/field").asString("-");
        }
    }

    public static HttpClient.Builder builder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
    }

    public static Api anonymous(String url) {
        return new Api(PLAIN, url, Map.of());
    }

    /** From what {@code sluice dashboard --json} has printed. */
    public static Api of(String json) {
        JsonNode admission = Json.MAPPER.readTree(json);
        return anonymous(admission.get("url").asString())
                .bearing(admission.get("token").asString());
    }

    public Api bearing(String token) {
        return with("Authorization", "Bearer " + token);
    }

    public Api with(String header, String value) {
        var more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Api(http, url, more);
    }

    public Reply get(String path) {
        return send("GET", path, null);
    }

    public Reply post(String path) {
        return send("POST", path, null);
    }

    /** A text is sent as it is, and anything else as JSON. */
    public Reply post(String path, Object body) {
        return send("POST", path, body instanceof String text ? text : Json.MAPPER.writeValueAsString(body));
    }

    /** A shell's command line as a job, with these options of sbatch's; gives its id. */
    public int submit(String command, Map<String, ?> options) {
        Map<String, String> environment = Map.of("PATH", "/usr/bin:/bin");
        return post("jobs", Map.of("script", "#!/bin/sh\n" + command, "options", options, "environment", environment))
                .json()
                .get("id")
                .asInt();
    }

    public Reply send(String method, String path, @Nullable String body) {
        return new Reply(
                Sandbox.unchecked(() -> http.send(request(method, path, body), HttpResponse.BodyHandlers.ofString())));
    }

    public HttpRequest request(String method, String path, @Nullable String body) {
        var request = HttpRequest.newBuilder(URI.create(url + (path.startsWith("/") ? "" : "/api/v1/") + path))
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        if (body != null) request.header("Content-Type", "application/json");
        headers.forEach(request::setHeader);
        return request.build();
    }
}
