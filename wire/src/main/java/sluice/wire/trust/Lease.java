package sluice.wire.trust;

import java.security.cert.X509Certificate;
import java.util.List;
import sluice.model.text.Bytes;

/** A machine's certificate and the authority's, as they travel. */
public record Lease(Bytes certificate, Bytes authority) {
    static Lease of(X509Certificate certificate, X509Certificate authority) {
        return new Lease(new Bytes(Certificates.encode(certificate)), new Bytes(Certificates.encode(authority)));
    }

    List<X509Certificate> chain() {
        return List.of(Certificates.decode(certificate.array()), Certificates.decode(authority.array()));
    }
}
