package sluice.wire.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** A private key and then its chain of certificates, as one PEM file that only its owner can ever read. */
record KeyFile(PrivateKey key, List<X509Certificate> chain) {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN [A-Z ]+-----([^-]+)-----END");
    private static final int LINE_CHARS = 64;

    static KeyFile read(Path file) {
        try {
            return parse(Files.readString(file, US_ASCII), file.toString());
        } catch (IOException failure) {
            throw unreadable(file.toString(), failure);
        }
    }

    static KeyFile parse(String text, String origin) {
        try {
            List<byte[]> blocks = BLOCK.matcher(text)
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
            if (blocks.size() < 2) throw new IOException("it lacks a key or a certificate");
            return new KeyFile(
                    KeyFactory.getInstance(Keys.ALGORITHM).generatePrivate(new PKCS8EncodedKeySpec(blocks.getFirst())),
                    blocks.stream().skip(1).map(Certificates::decode).toList());
        } catch (IOException | GeneralSecurityException | IllegalArgumentException damaged) {
            throw unreadable(origin, damaged);
        }
    }

    private static Refused unreadable(String origin, Exception why) {
        return new Refused(
                Code.BAD_VALUE,
                "Cannot read " + origin + ": " + why.getMessage() + ".",
                "Restore it. A node can instead delete it and join again.");
    }

    String text() {
        var text = new StringBuilder(block("PRIVATE KEY", key.getEncoded()));
        chain.forEach(certificate -> text.append(block("CERTIFICATE", Certificates.encode(certificate))));
        return text.toString();
    }

    /** A crash leaves the old file or the new one. */
    void write(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Path draft = file.resolveSibling(file.getFileName() + ".new");
            Files.deleteIfExists(draft);
            Files.createFile(draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(draft, text(), US_ASCII, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            try (var entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } catch (IOException failure) {
            throw new Refused(Code.STORE_FAILED, "Cannot write " + file + ": " + failure + ".", "");
        }
    }

    static String block(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(LINE_CHARS, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }
}
