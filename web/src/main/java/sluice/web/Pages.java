package sluice.web;

import io.javalin.http.Context;
import io.javalin.http.staticfiles.ResourceHandler;
import io.javalin.http.staticfiles.StaticFileConfig;
import io.javalin.security.RouteRole;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import sluice.model.blob.Blob;
import sluice.model.text.Bytes;

/**
 * The dashboard's files and its libraries', from the class path, for anybody. Javalin's own handler would mount each jar
 * as a file system, which needs a module that the packaged runtime lacks.
 */
final class Pages implements ResourceHandler {
    /** No part begins with a dot, so no path leaves its folder, and each file has just one. */
    private static final Pattern PATH = Pattern.compile("(/\\w[\\w.-]{0,99}){1,12}");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "png", "image/png");

    private final Map<String, Page> found = new ConcurrentHashMap<>();

    private record Page(String type, Blob content) {}

    @Override
    public boolean canHandle(Context http) {
        return page(http.path()).isPresent();
    }

    @Override
    public boolean handle(Context http) {
        Optional<Page> page = page(http.path());
        page.ifPresent(each -> send(each, http));
        return page.isPresent();
    }

    @Override
    public boolean addStaticFileConfig(StaticFileConfig config) {
        return false;
    }

    @Override
    public Set<RouteRole> resourceRouteRoles(Context http) {
        return Set.of();
    }

    /** Javalin answers 304 to a browser that has this tag already. */
    private static void send(Page page, Context http) {
        http.contentType(page.type())
                .header("Cache-Control", "no-cache")
                .header("ETag", '"' + page.content().id().hash() + '"')
                .result(page.content().content().array());
    }

    private Optional<Page> page(String asked) {
        String path = asked.equals("/") ? "/index.html" : asked;
        String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
        if (type == null || !PATH.matcher(path).matches()) return Optional.empty();
        return Optional.ofNullable(found.computeIfAbsent(path, _ -> {
            String folder = path.startsWith("/webjars/") ? "/META-INF/resources" : "/sluice/web/static";
            try (InputStream in = Pages.class.getResourceAsStream(folder + path)) {
                return in == null ? null : new Page(type, new Blob(new Bytes(in.readAllBytes())));
            } catch (IOException damagedJar) {
                throw new UncheckedIOException(damagedJar);
            }
        }));
    }
}
