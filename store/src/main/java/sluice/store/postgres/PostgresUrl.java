package sluice.store.postgres;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** {@code postgresql://USER@HOST:PORT/DATABASE?sslmode=verify-full}. It never holds a password, so it is fit to show. */
public record PostgresUrl(String user, String host, int port, String database, Map<String, String> options) {
    private static final int USUAL_PORT = 5432;
    private static final int MAX_PORT = 65_535;
    private static final List<String> OPTIONS = List.of("sslmode", "sslrootcert", "sslcert", "sslkey");
    private static final Pattern PASSWORD = Pattern.compile("://[^/@]*:.*@|password=", Pattern.CASE_INSENSITIVE);
    private static final Pattern FORM = Pattern.compile(
            "postgres(?:ql)?://(?:([^:@/\\s]+)@)?([\\w.-]+|\\[[\\w:.]+\\])(?::(\\d{1,5}))?/([^/?\\s]+)(?:\\?(\\S+))?");

    /** No refusal repeats the text, which may hold a password after all. */
    public static PostgresUrl parse(String text) {
        if (PASSWORD.matcher(text).find()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "The store's URL has a password, which every user of this machine could see.",
                    "Take it out. " + Password.WAYS);
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) throw malformed();
        int port = parts.group(3) == null ? USUAL_PORT : Integer.parseInt(parts.group(3));
        if (port < 1 || port > MAX_PORT) throw malformed();
        String user = parts.group(1) == null ? System.getProperty("user.name") : decode(parts.group(1));
        return new PostgresUrl(user, parts.group(2), port, decode(parts.group(4)), optionsOf(parts.group(5)));
    }

    @Override
    public String toString() {
        String query = options.entrySet().stream()
                .map(option -> option.getKey() + "=" + encode(option.getValue()).replace("%2F", "/"))
                .collect(Collectors.joining("&"));
        return "postgresql://" + encode(user) + "@" + place() + (query.isEmpty() ? "" : "?" + query);
    }

    String place() {
        return host + ":" + port + "/" + encode(database);
    }

    private static Map<String, String> optionsOf(@Nullable String query) {
        var options = new TreeMap<String, String>();
        if (query == null) return options;
        for (String option : Text.split(query, '&')) {
            String[] pair = option.split("=", 2);
            if (pair.length < 2 || !OPTIONS.contains(pair[0])) {
                throw new Refused(
                        Code.BAD_VALUE,
                        "The store's URL has an option that is not known.",
                        "It may set " + String.join(", ", OPTIONS) + ".");
            }
            String value = decode(pair[1]);
            // The home remembers the URL, and its daemon has no working directory of the caller's.
            if (!pair[0].equals("sslmode") && !value.startsWith("/")) {
                throw new Refused(
                        Code.BAD_VALUE,
                        "The store's URL gives " + pair[0] + " as a relative path.",
                        "Name the file by its whole path.");
            }
            options.put(pair[0], value);
        }
        return options;
    }

    private static String decode(String part) {
        try {
            return URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException badEscape) {
            throw malformed();
        }
    }

    private static String encode(String part) {
        return URLEncoder.encode(part, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static Refused malformed() {
        return new Refused(
                Code.BAD_VALUE,
                "That is not a store's URL.",
                "Write it as postgresql://USER@HOST:PORT/DATABASE, or as sqlite for the home's own file.");
    }
}
