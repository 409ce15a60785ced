package sluice.wire.trust;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import javax.security.auth.x500.X500Principal;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.wire.codec.Form;

/** The cluster's root of trust. Its key signs leases and grants, and is the source of the secret behind tokens. */
public final class Authority {
    private static final String FILE = "authority.pem";
    private static final Form<Token.Terms> TERMS = Form.of(Token.Terms.class);

    private final KeyFile own;
    private final InstantSource clock;

    private Authority(KeyFile own, InstantSource clock) {
        this.own = own;
        this.clock = clock;
    }

    /** Only for whoever holds the home's lock. */
    public static Authority openOrCreate(Path folder, InstantSource clock) {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file))
            Issuing.selfSigned(Certificates.AUTHORITY, clock.instant()).write(file);
        return open(folder, clock);
    }

    public static Authority open(Path folder, InstantSource clock) {
        Path file = folder.resolve(FILE);
        if (Files.notExists(file)) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "This cluster has never listened for other machines.",
                    "Start it with `sluice up --listen HOST:PORT`.");
        }
        return new Authority(KeyFile.read(file), clock);
    }

    public static boolean exists(Path folder) {
        return Files.exists(folder.resolve(FILE));
    }

    /** Takes what {@link #export} gave. */
    public static void install(Path folder, String text) {
        KeyFile.parse(text, "the cluster's stored key").write(folder.resolve(FILE));
    }

    public String export() {
        return own.text();
    }

    public Token mint(Duration lifetime, boolean administrator, boolean computeOnly) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        var pin = new Bytes(Keys.sha256(certificate().getPublicKey().getEncoded()));
        var terms = new Token.Terms(pin, now, now.plus(lifetime), administrator, computeOnly);
        return new Token(terms, new Bytes(secretOf(terms)));
    }

    public void check(Token token) {
        String remedy = "Get a new one with `sluice token` on the controller's machine.";
        if (!MessageDigest.isEqual(secretOf(token.terms()), token.secret().array())) {
            throw new Refused(Code.ACCESS_DENIED, "The token is wrong: this cluster did not issue it.", remedy);
        }
        Instant expires = token.terms().expires();
        if (!clock.instant().isBefore(expires)) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "The token expired at " + expires.truncatedTo(ChronoUnit.SECONDS) + ".",
                    remedy);
        }
    }

    /** A new lease for the key of {@code shown}. */
    public Lease lease(String member, X509Certificate shown) {
        return lease(Certificates.member(member), shown);
    }

    public Lease controllersLease(X509Certificate shown) {
        return lease(Certificates.CONTROLLER, shown);
    }

    public boolean hasSigned(X509Certificate shown) {
        return Certificates.isSignedBy(shown, certificate());
    }

    public boolean isControllers(X509Certificate shown) {
        return hasSigned(shown) && shown.getSubjectX500Principal().equals(Certificates.CONTROLLER);
    }

    /** Whether it is a lease of this authority's with most of its time ahead. */
    public boolean isFresh(X509Certificate shown) {
        return !Certificates.isDue(shown, clock.instant()) && hasSigned(shown);
    }

    /** {@code content} must be such that it cannot be taken for a certificate's. */
    public Bytes sign(byte[] content) {
        return new Bytes(Keys.sign(own.key(), content));
    }

    private Lease lease(X500Principal subject, X509Certificate shown) {
        Instant now = clock.instant();
        return Lease.of(
                Issuing.issue(
                        Certificates.AUTHORITY,
                        own.key(),
                        subject,
                        shown.getPublicKey(),
                        now.minus(Certificates.BACKDATING),
                        now.plus(Certificates.LEASE)),
                certificate());
    }

    private X509Certificate certificate() {
        return own.chain().getFirst();
    }

    private byte[] secretOf(Token.Terms terms) {
        return Keys.hmac(Keys.hmac(own.key().getEncoded(), Text.encode("tokens")), TERMS.encode(terms));
    }
}
