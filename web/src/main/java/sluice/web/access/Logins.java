package sluice.web.access;

import io.javalin.http.Context;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import sluice.model.user.User;
import sluice.web.route.Call;
import sluice.web.route.Route;
import sluice.web.route.RouteGroup;

/** Login links. Each works once, and soon, since it passes through a terminal and a browser's history. Safe across threads. */
public final class Logins implements RouteGroup {
    private static final Duration LINK_LIFETIME = Duration.ofMinutes(5);
    private static final int MAX_LINKS_A_USER = 16;
    private static final int CODE_BYTES = 24;
    private static final String PATH = "/login";

    private final Tokens tokens;
    private final InstantSource clock;
    private final SecureRandom random = new SecureRandom();
    private final SequencedMap<String, Link> unused = new LinkedHashMap<>();

    /** {@code pass} is a token, so that a link expires and is withdrawn as any token is. */
    private record Link(User user, Duration lifetime, Tokens.Issued pass) {}

    public Logins(Tokens tokens, InstantSource clock) {
        this.tokens = tokens;
        this.clock = clock;
    }

    /** The path and query of a new link, for a login that lasts so long. */
    public synchronized String link(User user, Duration lifetime) {
        Instant now = clock.instant();
        unused.values().removeIf(link -> !now.isBefore(link.pass().expires()));
        List<Link> own = unused.values().stream()
                .filter(link -> link.user().uid() == user.uid())
                .toList();
        if (own.size() >= MAX_LINKS_A_USER) unused.values().remove(own.getFirst());
        var bytes = new byte[CODE_BYTES];
        random.nextBytes(bytes);
        String code = Base64.getUrlEncoder().encodeToString(bytes);
        unused.put(code, new Link(user, lifetime, tokens.issue(user, LINK_LIFETIME)));
        return PATH + "?code=" + code;
    }

    @Override
    public List<Route> routes() {
        return List.of(
                Route.get(PATH, "Turn a link of `sluice dashboard` into a cookie, and go to the dashboard")
                        .open()
                        .query("code", "The link's secret.")
                        .status(303)
                        .does(this::logIn),
                Route.post("/logout", "Remove the cookie")
                        .open()
                        .does(call -> setCookie(call.http(), "", Duration.ZERO)));
    }

    /** A browser sends a host's cookies to all of its ports, so each server's has a name of its own. */
    static String cookieName(Context http) {
        return (http.req().isSecure() ? "__Host-sluice-" : "sluice-")
                + http.req().getServerPort();
    }

    private void logIn(Call call) {
        Context http = call.http();
        Link link = take(call.query().text("code").orElse(""));
        if (link == null) {
            // A person reads this, and not a program.
            http.status(401)
                    .contentType("text/plain; charset=utf-8")
                    .result("This link has been used, or has expired. Run `sluice dashboard` for a new one.\n");
            return;
        }
        setCookie(
                http, tokens.issue(link.user(), link.lifetime(), Peers.of(http)).text(), link.lifetime());
        http.header("Location", "/");
    }

    private synchronized @Nullable Link take(String code) {
        Link link = unused.remove(code);
        boolean good = link != null
                && tokens.read(link.pass().text())
                        .filter(claims -> !tokens.hasExpired(claims))
                        .isPresent();
        return good ? link : null;
    }

    private static void setCookie(Context http, String value, Duration lifetime) {
        http.header(
                "Set-Cookie",
                cookieName(http) + "=" + value + "; Path=/; Max-Age=" + lifetime.toSeconds()
                        + "; HttpOnly; SameSite=Strict" + (http.req().isSecure() ? "; Secure" : ""));
    }
}
