package sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests, each within a time that nothing can stretch: not a frozen server, and not the getting of a new token.
 * What may pass is tried again, which is safe since every change carries an idempotency key.
 */
final class Rest {
    private static final int UNAUTHORISED = 401;
    private static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(5);

    private final Supplier<Endpoint> endpoints;
    private final Duration timeout;
    private final HttpClient http;
    private final URI url;
    private volatile Endpoint endpoint;
    private @Nullable CompletableFuture<Endpoint> renewal;

    /** A reply of 2xx has its {@code content}, and any other its {@code complaint}. */
    private record Body<T>(@Nullable T content, String complaint) {}

    /** A reply whose content may still be on its way. */
    record Reply<T>(T content, HttpHeaders headers) {}

    Rest(Supplier<Endpoint> endpoints, @Nullable String certificates, Duration timeout) {
        this.endpoints = endpoints;
        this.timeout = timeout;
        endpoint = endpoints.get();
        url = endpoint.url();
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_PATIENCE)
                .executor(Threads.POOL);
        if (Endpoint.isLoopback(url)) builder.proxy(HttpClient.Builder.NO_PROXY);
        String trusted = certificates != null ? certificates : endpoint.certificate();
        if (trusted != null) builder.sslContext(Trust.only(trusted));
        http = builder.build();
    }

    URI url() {
        return url;
    }

    Duration timeout() {
        return timeout;
    }

    Json get(String path) {
        return Json.parse(send(path, HttpRequest.newBuilder(), Rest::text, timeout, () -> true)
                .content());
    }

    String post(String path, Map<String, ?> body, String key, Duration patience) {
        HttpRequest.Builder request = HttpRequest.newBuilder()
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", key)
                .POST(body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(Json.write(body)));
        return send(path, request, Rest::text, patience, () -> true).content();
    }

    /** Returns when the headers have come. It is not tried again once it is no longer {@code wanted}. */
    Reply<InputStream> stream(String path, BooleanSupplier wanted) {
        return send(path, HttpRequest.newBuilder(), BodySubscribers::ofInputStream, timeout, wanted);
    }

    private <T> Reply<T> send(
            String path,
            HttpRequest.Builder request,
            Supplier<BodySubscriber<T>> reader,
            Duration patience,
            BooleanSupplier wanted) {
        long deadline = System.nanoTime() + patience.toNanos();
        var backoff = new Backoff();
        boolean renewed = false;
        Exception trouble = null;
        request.uri(URI.create(url + "/api/v1" + path));
        try {
            for (;
                    wanted.getAsBoolean() && deadline - System.nanoTime() > 0;
                    backoff.pause(deadline - System.nanoTime())) {
                Endpoint used = endpoint;
                request.setHeader("Authorization", "Bearer " + used.token());
                try {
                    HttpResponse<Body<T>> response = exchange(request.build(), reader, deadline);
                    T content = response.body().content();
                    if (content != null) return new Reply<>(content, response.headers());
                    SluiceException refusal =
                            refusal(response.statusCode(), response.body().complaint());
                    if (response.statusCode() == UNAUTHORISED && !renewed) renewed = renew(used, deadline);
                    else if (!PASSING.contains(response.statusCode())) throw refusal;
                    trouble = refusal;
                } catch (IOException failure) {
                    checkTrusted(failure);
                    trouble = failure;
                }
            }
        } catch (TimeoutException late) {
            trouble = Objects.requireNonNullElse(trouble, late);
        } catch (InterruptedException interrupted) {
            throw SluiceException.interrupted(interrupted);
        }
        String cause = trouble instanceof SluiceException ? trouble.getMessage() : "Check that it is up.";
        if (request.build().method().equals("POST")) cause += " The change may or may not have been made.";
        throw new SluiceException(
                SluiceException.UNREACHABLE,
                null,
                "The cluster at " + url + " has not served a request in " + patience.toMillis() / 1000.0 + " s. "
                        + cause,
                trouble);
    }

    private <T> HttpResponse<Body<T>> exchange(HttpRequest request, Supplier<BodySubscriber<T>> reader, long deadline)
            throws IOException, InterruptedException, TimeoutException {
        CompletableFuture<HttpResponse<Body<T>>> reply = http.sendAsync(
                request,
                head -> head.statusCode() / 100 == 2
                        ? BodySubscribers.mapping(reader.get(), content -> new Body<>(content, ""))
                        : BodySubscribers.mapping(text(), complaint -> new Body<T>(null, complaint)));
        try {
            return reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failure) {
            throw new IOException(failure.getCause());
        } finally {
            reply.cancel(true); // It closes the connection of an exchange that was given up.
        }
    }

    /** All who find one token expired share one renewal, which goes on if they give up. */
    private boolean renew(Endpoint expired, long deadline) throws InterruptedException, TimeoutException {
        CompletableFuture<Endpoint> shared;
        synchronized (this) {
            if (!expired.token().equals(endpoint.token())) return false;
            if (renewal == null || renewal.isDone())
                renewal = CompletableFuture.supplyAsync(this::fetchEndpoint, Threads.POOL);
            shared = renewal;
        }
        try {
            URI now = shared.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .url();
            if (now.equals(url)) return true;
            throw new SluiceException(
                    SluiceException.BAD_REPLY, "The cluster has moved to " + now + ". Connect again.");
        } catch (ExecutionException failure) {
            throw new SluiceException(
                    SluiceException.UNREACHABLE,
                    null,
                    "Could not get a new token: " + failure.getCause(),
                    failure.getCause());
        }
    }

    /** If the cluster has moved, whoever has its old port must not be sent the new token. */
    private Endpoint fetchEndpoint() {
        Endpoint fresh = endpoints.get();
        if (fresh.url().equals(url)) endpoint = fresh;
        return fresh;
    }

    private void checkTrusted(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (!(cause instanceof CertificateException)) continue;
            throw new SluiceException(
                    SluiceException.UNTRUSTED,
                    null,
                    "The certificate of " + url + " is not trusted: " + cause.getMessage()
                            + ". Give the cluster's own to SluiceClient.builder().trust(...), and use a host that it names.",
                    failure);
        }
    }

    private SluiceException refusal(int status, String complaint) {
        try {
            Json error = Json.parse(complaint).object("error");
            return new SluiceException(
                    error.text("code"), error.optionalText("field").orElse(null), error.text("message"), null);
        } catch (SluiceException notOurs) {
            return new SluiceException(
                    SluiceException.BAD_REPLY,
                    url + " answered with the status " + status + ". Check that it is Sluice.");
        }
    }

    private static BodySubscriber<String> text() {
        return BodySubscribers.ofString(UTF_8);
    }
}
