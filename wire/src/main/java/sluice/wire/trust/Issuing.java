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
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Builds certificates. A daemon loads BouncyCastle only when it needs a new one, or serves the web with TLS. */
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

    /** It signs itself, and can sign nothing else. */
    static KeyFile forServer(List<String> hosts, Instant from, Instant until) {
        KeyPair pair = Keys.generate();
        var subject = new X500Principal("CN=web,O=Sluice");
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        try {
            Extension[] uses = {
                Extension.create(Extension.subjectAlternativeName, false, new GeneralNames(names)),
                Extension.create(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
            };
            return new KeyFile(
                    pair.getPrivate(),
                    List.of(issue(subject, pair.getPrivate(), subject, pair.getPublic(), from, until, uses)));
        } catch (IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @SuppressWarnings("JavaUtilDate") // The builder takes nothing else.
    static X509Certificate issue(
            X500Principal issuer,
            PrivateKey issuersKey,
            X500Principal subject,
            PublicKey key,
            Instant from,
            Instant until,
            Extension... further) {
        try {
            var serial = new BigInteger(SERIAL_BITS, RANDOM);
            var builder = new JcaX509v3CertificateBuilder(
                            issuer, serial, Date.from(from), Date.from(until), subject, key)
                    .addExtension(
                            Extension.basicConstraints,
                            true,
                            new BasicConstraints(subject.equals(Certificates.AUTHORITY)));
            for (Extension extension : further) builder.addExtension(extension);
            return Certificates.decode(builder.build(new JcaContentSignerBuilder(Keys.SIGNATURE).build(issuersKey))
                    .getEncoded());
        } catch (IOException | OperatorCreationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
