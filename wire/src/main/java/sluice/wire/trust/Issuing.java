package sluice.wire.trust;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Builds certificates. It is the only user of BouncyCastle, which a daemon loads only when it needs a new one. */
final class Issuing {
    /** RFC 5280's date for a certificate that does not expire. */
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

    private static final int SERIAL_BITS = 127;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Issuing() {}

    static KeyFile selfSigned(X500Principal subject, Instant now) {
        KeyPair pair = Keys.generate();
        return new KeyFile(
                pair.getPrivate(), List.of(issue(subject, pair.getPrivate(), subject, pair.getPublic(), now, NEVER)));
    }

    @SuppressWarnings("JavaUtilDate") // The builder takes nothing else.
    static X509Certificate issue(
            X500Principal issuer,
            PrivateKey issuersKey,
            X500Principal subject,
            PublicKey key,
            Instant from,
            Instant until) {
        try {
            var serial = new BigInteger(SERIAL_BITS, RANDOM);
            return Certificates.decode(
                    new JcaX509v3CertificateBuilder(issuer, serial, Date.from(from), Date.from(until), subject, key)
                            .addExtension(
                                    Extension.basicConstraints,
                                    true,
                                    new BasicConstraints(subject.equals(Certificates.AUTHORITY)))
                            .build(new JcaContentSignerBuilder(Keys.SIGNATURE).build(issuersKey))
                            .getEncoded());
        } catch (IOException | OperatorCreationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
