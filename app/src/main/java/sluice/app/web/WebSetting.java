package sluice.app.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.app.home.Home;
import sluice.model.text.Text;
import sluice.wire.link.Endpoint;

/**
 * How a home's web server was last left.
 *
 * @param anyPort the system chose the port, so that another will do if it is taken
 * @param siteCertificate it shows the site's certificate, and not one of Sluice's making
 */
record WebSetting(boolean on, Endpoint address, boolean anyPort, boolean siteCertificate) {
    static final WebSetting FIRST = new WebSetting(true, new Endpoint("127.0.0.1", 0), true, false);

    /** Empty if the server has never been on. */
    static Optional<WebSetting> of(Path folder) throws IOException {
        return Home.readLine(file(folder))
                .map(line -> Text.split(line, ' '))
                .filter(words -> !words.isEmpty())
                .map(WebSetting::parse);
    }

    void rememberIn(Path folder) throws IOException {
        Home.replaceLine(
                file(Files.createDirectories(folder)),
                address + (on ? " on" : " off") + (anyPort ? " any-port" : "") + (siteCertificate ? " site" : ""));
    }

    WebSetting turned(boolean to) {
        return new WebSetting(to, address, anyPort, siteCertificate);
    }

    /** {@code where} is HOST:PORT, or just one of them, or null; what it leaves out stays. */
    WebSetting changed(@Nullable String where, boolean withSiteCertificate) {
        if (where == null) return new WebSetting(true, address, anyPort, withSiteCertificate);
        Endpoint asked = where.matches(":?\\d+")
                ? new Endpoint(
                        address.host(),
                        Endpoint.parse("localhost:" + where.replace(":", "")).port())
                : Endpoint.parse(where, address.port());
        return new WebSetting(true, asked, asked.port() == 0, withSiteCertificate);
    }

    WebSetting at(int port) {
        return new WebSetting(on, new Endpoint(address.host(), port), anyPort, siteCertificate);
    }

    private static WebSetting parse(List<String> words) {
        return new WebSetting(
                words.contains("on"),
                Endpoint.parse(words.getFirst()),
                words.contains("any-port"),
                words.contains("site"));
    }

    private static Path file(Path folder) {
        return folder.resolve("listen");
    }
}
