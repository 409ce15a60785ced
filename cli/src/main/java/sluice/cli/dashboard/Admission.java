package sluice.cli.dashboard;

import java.net.URI;
import sluice.cli.terminal.Invocation;

/** The forms in which a caller is told how to get in. Addresses and tokens hold nothing that needs escaping. */
final class Admission {
    private Admission() {}

    static String exports(WebControl.Address address, WebControl.Token token) {
        return "export SLUICE_URL='" + address.url() + "'\nexport SLUICE_TOKEN='" + token.text() + "'\n";
    }

    static String json(WebControl.Address address, WebControl.Token token) {
        String certificate = address.certificate();
        return "{\"url\": \"%s\", \"token\": \"%s\", \"expires\": \"%s\", \"certificate\": %s}\n"
                .formatted(
                        address.url(),
                        token.text(),
                        token.expires(),
                        certificate == null ? "null" : '"' + certificate.replace("\n", "\\n") + '"');
    }

    /** For a person, before the link. */
    static String advice(WebControl.Address address, Invocation invocation) {
        var text = new StringBuilder();
        if (address.fingerprint() != null) {
            text.append("If your browser does not know the certificate, check that its SHA-256 is\n  ")
                    .append(address.fingerprint() + "\n");
        } else if (invocation.variable("SSH_CONNECTION").isPresent()) {
            URI url = URI.create(address.url());
            text.append("From your own machine, first run: ssh -L %d:%s %s\n"
                    .formatted(url.getPort(), url.getAuthority(), invocation.host()));
        }
        return text + "This link logs you in. It works once, within 5 minutes:\n";
    }
}
