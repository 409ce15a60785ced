package sluice.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS that trusts some certificates and no others. */
final class Trust {
    private Trust() {}

    static SSLContext only(String pem) {
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            var text = new ByteArrayInputStream(pem.getBytes(UTF_8));
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(text))
                anchors.setCertificateEntry("anchor " + anchors.size(), each);
            if (anchors.size() == 0) throw new CertificateException("it holds none");
            var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(anchors);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException failure) {
            throw new IllegalArgumentException(
                    "That is not the text of a certificate, from BEGIN CERTIFICATE on: " + failure.getMessage(),
                    failure);
        }
    }
}
