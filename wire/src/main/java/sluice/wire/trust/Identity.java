package sluice.wire.trust;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** This machine's key, which is made here and never leaves, with its current lease; and whom it trusts in a handshake. */
public final class Identity {
    private static final String MEMBER_FILE = "node.pem";
    private static final String CONTROLLER_FILE = "controller.pem";
    private static final System.Logger LOG = System.getLogger(Identity.class.getName());

    private final Path file;
    private final InstantSource clock;
    private final @Nullable Authority ownAuthority;
    private volatile KeyFile held;

    private Identity(Path file, InstantSource clock, @Nullable Authority ownAuthority) {
        this.file = file;
        this.clock = clock;
        this.ownAuthority = ownAuthority;
        // The key is safe before anybody hears of it, so a join that is cut short can be repeated.
        if (!Files.exists(file))
            Issuing.selfSigned(Certificates.APPLICANT, clock.instant()).write(file);
        held = KeyFile.read(file);
    }

    /** Until it has a lease, it shows a certificate that it signed itself. */
    public static Identity ofApplicant(Path folder, InstantSource clock) {
        return new Identity(folder.resolve(MEMBER_FILE), clock, null);
    }

    public static Identity ofMember(Path folder, InstantSource clock) {
        Path file = folder.resolve(MEMBER_FILE);
        if (Files.notExists(file) || KeyFile.read(file).chain().size() == 1) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "This machine has not joined a cluster.",
                    "Run the line that `sluice token` prints on the controller's machine.");
        }
        return new Identity(file, clock, null);
    }

    /** It takes a new lease whenever a handshake finds the last one half gone. */
    public static Identity ofController(Path folder, Authority authority, InstantSource clock) {
        var identity = new Identity(folder.resolve(CONTROLLER_FILE), clock, authority);
        if (!authority.isFresh(identity.lease())) identity.renewItself(authority);
        return identity;
    }

    public String fingerprint() {
        return Keys.fingerprint(lease());
    }

    public Instant leaseEnd() {
        return Certificates.end(lease());
    }

    public boolean isDue() {
        return Certificates.isDue(lease(), clock.instant());
    }

    /** Keeps the lease for good, or throws. */
    public synchronized void adopt(Lease lease) {
        held = new KeyFile(held.key(), lease.chain());
        held.write(file);
    }

    /** A full disk is no reason to drop out of the cluster: the key alone gets another lease after a restart. */
    public void renew(Lease lease) {
        try {
            adopt(lease);
        } catch (Refused unsaved) {
            LOG.log(System.Logger.Level.WARNING, unsaved.refusal().explanation());
        }
    }

    public boolean isSignedByAuthority(byte[] content, byte[] signature) {
        return Keys.verifies(authority().getPublicKey(), content, signature);
    }

    /**
     * For the controller's port. Any key may finish the handshake, which proves that the peer holds it; who that is, is
     * decided next, where a refusal can give its reason.
     */
    public SSLContext trustingAnyKey() {
        return trusting(_ -> {});
    }

    public SSLContext trustingIssuerOf(Token token) {
        return trustingController(
                token.authority(),
                "The token is wrong for that address: it is another cluster's. It was not sent.",
                "Check the address, and use a token from `sluice token` on that machine.");
    }

    public SSLContext trustingController() {
        return trustingController(
                Keys.fingerprint(authority()),
                "The controller's address answers as another cluster than the one that this machine joined.",
                "If the cluster was made anew, join it again with a new token.");
    }

    /** Any machine with a current lease. */
    public SSLContext trustingLeases() {
        return trusting(chain -> Certificates.checkLease(chain.getFirst(), authority(), clock.instant()));
    }

    private SSLContext trustingController(String authority, String cause, String remedy) {
        var otherCluster = new Refused(Code.ACCESS_DENIED, cause, remedy);
        return trusting(chain -> Certificates.checkController(chain, authority, clock.instant(), otherCluster));
    }

    private SSLContext trusting(Consumer<List<X509Certificate>> check) {
        return Tls.context(held.key(), this::chainToShow, check);
    }

    private synchronized List<X509Certificate> chainToShow() {
        if (ownAuthority != null && isDue()) renewItself(ownAuthority);
        return held.chain();
    }

    private void renewItself(Authority authority) {
        renew(authority.controllersLease(lease()));
    }

    private X509Certificate lease() {
        return held.chain().getFirst();
    }

    private X509Certificate authority() {
        return held.chain().getLast();
    }
}
