package sluice.wire.trust;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.IPAddress;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * The web server's key and certificates: the site's, or a pair that signs itself. The cluster's authority has no part
 * in it, so a browser that trusts this one trusts nothing else.
 */
public final class WebCertificate {
    /** Apple's systems refuse one that lasts much longer. */
    private static final Duration LIFETIME = Duration.ofDays(800);

    private static final Duration RENEWED_WITHIN = Duration.ofDays(90);

    private final KeyFile keys;

    private WebCertificate(KeyFile keys) {
        this.keys = keys;
    }

    /** The one in the file, if it has these names and time left; else a new one, which is kept there. */
    public static WebCertificate own(Path file, List<String> hosts) {
        List<String> names = Stream.concat(hosts.stream(), Stream.of("localhost", "127.0.0.1"))
                .map(WebCertificate::canonical)
                .distinct()
                .toList();
        Instant now = Instant.now();
        if (Files.exists(file)) {
            WebCertificate kept = read(file);
            if (kept.names().containsAll(names) && now.plus(RENEWED_WITHIN).isBefore(Certificates.end(kept.leaf())))
                return kept;
        }
        var made = new WebCertificate(Issuing.forServer(names, now.minus(Certificates.BACKDATING), now.plus(LIFETIME)));
        made.write(file);
        return made;
    }

    public static WebCertificate read(Path file) {
        try {
            return parse(Files.readString(file));
        } catch (IOException failure) {
            throw unfit("Cannot read " + file + ": " + failure + ".");
        }
    }

    /** PEM with one key, RSA or EC, and its certificates, the server's own first. */
    public static WebCertificate parse(String pem) {
        PrivateKey key = null;
        var chain = new ArrayList<X509Certificate>();
        var converter =
                new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, Keys.ALGORITHM);
        try (var blocks = new PEMParser(new StringReader(pem))) {
            for (Object block = blocks.readObject(); block != null; block = blocks.readObject()) {
                if (block instanceof X509CertificateHolder holder) chain.add(Certificates.decode(holder.getEncoded()));
                if (block instanceof PrivateKeyInfo info) key = converter.getPrivateKey(info);
                if (block instanceof PEMKeyPair pair) key = converter.getPrivateKey(pair.getPrivateKeyInfo());
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException damaged) {
            throw unfit("The key or a certificate is damaged.");
        }
        if (key == null) throw unfit("There is no private key, or it has a passphrase.");
        if (chain.isEmpty()) throw unfit("There is no certificate.");
        if (!fits(key, chain.getFirst())) throw unfit("The key is not that of the first certificate.");
        return new WebCertificate(new KeyFile(key, List.copyOf(chain)));
    }

    public void write(Path file) {
        keys.write(file);
    }

    /** The host names and addresses that it is for. */
    public List<String> names() {
        try {
            Collection<List<?>> all = Objects.requireNonNullElse(leaf().getSubjectAlternativeNames(), List.of());
            return all.stream()
                    .filter(name -> name.getFirst().equals(GeneralName.dNSName)
                            || name.getFirst().equals(GeneralName.iPAddress))
                    .map(name -> canonical(name.get(1).toString()))
                    .toList();
        } catch (GeneralSecurityException damaged) {
            throw unfit("The certificate's names are damaged.");
        }
    }

    /** {@code host}, unless it has only other names. */
    public String nameFor(String host) {
        if (names().contains(canonical(host))) return host;
        return names().stream()
                .filter(name -> name.matches("[\\w.:-]+"))
                .findFirst()
                .orElse(host);
    }

    /** The server's own certificate, without the key. */
    public String pem() {
        return KeyFile.block("CERTIFICATE", Certificates.encode(leaf()));
    }

    /** As browsers show it. */
    public String fingerprint() {
        return HexFormat.ofDelimiter(":").withUpperCase().formatHex(Keys.sha256(Certificates.encode(leaf())));
    }

    public SSLContext context() {
        try {
            var store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("server", keys.key(), new char[0], keys.chain().toArray(X509Certificate[]::new));
            var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, new char[0]);
            var context = SSLContext.getInstance("TLS");
            context.init(managers.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException failure) {
            throw unfit("The certificates cannot be used: " + failure.getMessage() + ".");
        }
    }

    private X509Certificate leaf() {
        return keys.chain().getFirst();
    }

    private static String canonical(String name) {
        return IPAddress.isValid(name) ? InetAddress.ofLiteral(name).getHostAddress() : name.toLowerCase(Locale.ROOT);
    }

    private static boolean fits(PrivateKey key, X509Certificate certificate) {
        try {
            var signer = Signature.getInstance(key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : Keys.SIGNATURE);
            signer.initSign(key);
            byte[] signature = signer.sign();
            signer.initVerify(certificate.getPublicKey());
            return signer.verify(signature);
        } catch (GeneralSecurityException ofAnotherKind) {
            return false;
        }
    }

    private static Refused unfit(String cause) {
        return new Refused(
                Code.BAD_VALUE,
                cause,
                "Give --certificate and --key as PEM files, with an RSA or EC key that has no passphrase.");
    }
}
