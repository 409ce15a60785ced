package sluice.client;

import java.net.URI;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the server is, and what lets us in. {@code certificate} is what the local command said to trust. */
record Endpoint(URI url, String token, @Nullable String certificate) {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)]");
    private static final Pattern TOKEN = Pattern.compile("[!-~]+");

    Endpoint {
        // The HTTP client's own complaint would quote it.
        if (!TOKEN.matcher(token).matches())
            throw new IllegalArgumentException("The token is empty, or has characters that no token has.");
    }

    /** The URL in one spelling, without a slash at its end. */
    static URI checked(URI url) {
        String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
        if (url.getHost() == null
                || !(scheme.equals("http") || scheme.equals("https"))
                || url.getRawUserInfo() != null
                || url.getRawQuery() != null)
            throw new IllegalArgumentException(
                    "The cluster's URL must be like https://HOST:PORT, with no user or query.");
        if (scheme.equals("http") && !isLoopback(url))
            throw new IllegalArgumentException("Over http, others could read the token on its way to " + url.getHost()
                    + ". Use https, which the cluster has on every address but loopback.");
        return URI.create(scheme + "://" + url.getRawAuthority().toLowerCase(Locale.ROOT)
                + url.getRawPath().replaceFirst("/+$", ""));
    }

    static boolean isLoopback(URI url) {
        return LOOPBACK.matcher(url.getHost().toLowerCase(Locale.ROOT)).matches();
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
