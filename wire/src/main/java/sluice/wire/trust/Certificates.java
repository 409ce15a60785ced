package sluice.wire.trust;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** What the cluster's certificates say, and how they are checked. The authority signs every lease itself. */
public final class Certificates {
    public static final Duration LEASE = Duration.ofDays(1);

    /** A lease begins this long before it is given, for clocks that are behind. */
    static final Duration BACKDATING = Duration.ofHours(1);

    static final X500Principal AUTHORITY = new X500Principal("CN=authority,O=Sluice");
    static final X500Principal CONTROLLER = new X500Principal("CN=controller,O=Sluice");
    static final X500Principal APPLICANT = new X500Principal("CN=applicant,O=Sluice");

    private Certificates() {}

    static X500Principal member(String name) {
        return new X500Principal("CN=" + Rdn.escapeValue(name) + ",OU=members,O=Sluice");
    }

    public static Instant end(X509Certificate lease) {
        return lease.getNotAfter().toInstant();
    }

    /** Whether half of the lease has passed. */
    public static boolean isDue(X509Certificate lease, Instant now) {
        return !now.isBefore(end(lease).minus(LEASE.dividedBy(2)))
                || now.isBefore(lease.getNotBefore().toInstant());
    }

    /** That {@code chain} is a controller's lease, from the authority with this fingerprint. */
    static void checkController(List<X509Certificate> chain, String authority, Instant now, Refused otherCluster) {
        if (!Keys.fingerprint(chain.getLast()).equals(authority)) throw otherCluster;
        checkLease(chain.getFirst(), chain.getLast(), now);
        if (!chain.getFirst().getSubjectX500Principal().equals(CONTROLLER)) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "That address is a node of the cluster, not its controller.",
                    "Use the address that `sluice token` prints.");
        }
    }

    static void checkLease(X509Certificate lease, X509Certificate authority, Instant now) {
        if (!isSignedBy(lease, authority)) {
            throw new Refused(Code.UNREACHABLE, "The other machine's certificate is not from this cluster.", "");
        }
        Instant from = lease.getNotBefore().toInstant();
        if (now.isBefore(from) || now.isAfter(end(lease))) {
            throw new Refused(
                    Code.UNREACHABLE,
                    "The other machine's lease runs from %s to %s, and this machine's clock says %s."
                            .formatted(from, end(lease), now),
                    "Check both clocks.");
        }
    }

    static boolean isSignedBy(X509Certificate lease, X509Certificate authority) {
        try {
            lease.verify(authority.getPublicKey());
            return true;
        } catch (GeneralSecurityException foreign) {
            return false;
        }
    }

    static X509Certificate decode(byte[] der) {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
        } catch (CertificateException damaged) {
            throw new IllegalArgumentException("a certificate is damaged", damaged);
        }
    }

    static byte[] encode(X509Certificate certificate) {
        try {
            return certificate.getEncoded();
        } catch (CertificateException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
