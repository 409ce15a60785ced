package sluice.web.access;

import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.text.Excerpt;
import sluice.web.route.Problem;

/** Keeps other sites' pages from using a browser against this server. Every request passes it first. */
public final class Guard {
    private static final String ORIGIN = "Origin";
    private static final String FETCH_SITE = "Sec-Fetch-Site";

    /** No name server has a say in these. */
    private static final Pattern ADDRESS = Pattern.compile("localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self';"
                    + " frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final List<String> names;

    /** {@code names} are those by which this server may be called; one may begin with {@code *.}. */
    public Guard(List<String> names) {
        this.names = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    /** Throws a {@link Problem} for a request that is to another name, or from another origin. */
    public void check(Context http) {
        HEADERS.forEach(http::header);
        String host = Objects.requireNonNullElse(http.header("Host"), "").toLowerCase(Locale.ROOT);
        // The port is free, since a tunnel may have another.
        String name = host.replaceFirst(":\\d+$", "");
        if (!ADDRESS.matcher(name).matches() && names.stream().noneMatch(own -> covers(own, name))) {
            throw refused(
                    "Host",
                    "This server is not called " + Excerpt.of(name)
                            + ". Use the address that `sluice dashboard` prints.");
        }
        String origin = http.header(ORIGIN);
        if (origin != null && !origin.equalsIgnoreCase(http.scheme() + "://" + host))
            throw refused(ORIGIN, "Pages of " + Excerpt.of(origin) + " may not use this server.");
    }

    /** For a request that has only a cookie to show, which a browser also adds for a page on another port. */
    static void requireOwnPage(Context http) {
        String site = http.header(FETCH_SITE);
        if (site != null && !site.equals("same-origin") && !site.equals("none"))
            throw refused(FETCH_SITE, "Other sites' pages may not use this server.");
        if (!http.method().name().equals("GET") && http.header(ORIGIN) == null)
            throw refused(ORIGIN, "A change needs a token, unless it comes from the dashboard's own page.");
    }

    private static boolean covers(String own, String name) {
        return own.equals(name)
                || (own.startsWith("*.") && own.substring(2).equals(name.replaceFirst("^[^.]+\\.", "")));
    }

    private static Problem refused(String header, String message) {
        return new Problem(403, Code.ACCESS_DENIED.name(), header, message);
    }
}
