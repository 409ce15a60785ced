package sluice.app.web;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.app.daemon.Port;
import sluice.app.machine.Machine;
import sluice.cli.client.ClientServer;
import sluice.cli.dashboard.WebControl;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.web.Backend;
import sluice.web.WebServer;
import sluice.wire.link.Endpoint;
import sluice.wire.trust.WebCertificate;

/** A web server that runs; {@code setting} has the port that it got. */
record Serving(WebServer server, WebSetting setting, WebControl.Address address) {
    private static final int MAX_CONNECTIONS = 4096;

    /** A connection can hold three files, and the daemon needs most of its own for commands and jobs. */
    private static final int FILE_PARTS = 8;

    private static final String OWN_CERTIFICATE = "own.pem";
    private static final String SITE_CERTIFICATE = "site.pem";

    static Path siteCertificate(Path folder) {
        return folder.resolve(SITE_CERTIFICATE);
    }

    /** {@code given} is the site's certificate, if it is not in the folder yet. */
    static Serving start(Backend backend, WebSetting setting, Path folder, @Nullable WebCertificate given) {
        Endpoint asked = setting.address();
        try {
            InetAddress host = InetAddress.getByName(asked.host());
            var names = new ArrayList<>(List.of(Port.reachable(asked).host()));
            WebCertificate certificate = given;
            if (certificate == null && setting.siteCertificate())
                certificate = WebCertificate.read(siteCertificate(folder));
            if (!host.isLoopbackAddress()) {
                names.addAll(List.of(Machine.here().hostname(), Machine.here().shortName()));
                if (certificate == null) certificate = WebCertificate.own(folder.resolve(OWN_CERTIFICATE), names);
            }
            if (certificate != null) names.addAll(certificate.names());
            WebServer server = WebServer.start(
                    backend,
                    new WebServer.Listening(
                            new InetSocketAddress(host, asked.port()),
                            certificate == null ? null : certificate.context(),
                            names,
                            (int) Math.min(MAX_CONNECTIONS, ClientServer.maxOpenFiles() / FILE_PARTS)));
            return new Serving(
                    server, setting.at(server.port()), address(setting.at(server.port()), host, certificate));
        } catch (IOException failure) {
            String why = failure instanceof UnknownHostException ? "There is no such host" : failure.getMessage();
            throw new Refused(
                    Code.BAD_VALUE,
                    "The web server cannot listen on " + asked + ": " + why + ".",
                    "Choose another address with `sluice dashboard --listen HOST:PORT`.");
        }
    }

    private static WebControl.Address address(
            WebSetting setting, InetAddress host, @Nullable WebCertificate certificate) {
        Endpoint at = Port.reachable(setting.address());
        if (certificate == null) return new WebControl.Address("http://" + at, null, null);
        // On every address it goes by whichever name the site has certified.
        String name = host.isAnyLocalAddress() ? certificate.nameFor(at.host()) : at.host();
        return new WebControl.Address(
                "https://" + new Endpoint(name, at.port()), certificate.pem(), certificate.fingerprint());
    }
}
