package sluice.app.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import sluice.app.home.Home;
import sluice.model.text.Digits;
import sluice.web.access.Secrets;

/** The tokens' key, and who has withdrawn theirs, in a folder that the daemon's umask keeps private. Safe across threads. */
final class SecretFiles implements Secrets {
    private static final int KEY_BYTES = 32;

    private final Path folder;
    private final Map<Integer, Long> generations = new ConcurrentHashMap<>();
    private volatile byte[] key;

    /** A key that is missing or damaged is replaced, which ends its tokens. */
    SecretFiles(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        Optional<String> saved =
                Home.readLine(keyFile()).filter(line -> line.matches("[0-9a-f]{" + 2 * KEY_BYTES + "}"));
        key = saved.isPresent() ? HexFormat.of().parseHex(saved.get()) : newKey();
    }

    @Override
    public byte[] key() {
        return key;
    }

    @Override
    public long generation(int uid) {
        return generations.computeIfAbsent(uid, _ -> {
            try {
                return Home.readLine(generationFile(uid)).map(Digits::value).orElse(0L);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    synchronized void revoke(int uid) throws IOException {
        long next = generation(uid) + 1;
        Home.replaceLine(generationFile(uid), Long.toString(next));
        generations.put(uid, next);
    }

    synchronized void revokeAll() throws IOException {
        key = newKey();
    }

    private byte[] newKey() throws IOException {
        var fresh = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(fresh);
        Home.replaceLine(keyFile(), HexFormat.of().formatHex(fresh));
        return fresh;
    }

    private Path keyFile() {
        return folder.resolve("key");
    }

    private Path generationFile(int uid) {
        return folder.resolve("revoked-" + Integer.toUnsignedString(uid));
    }
}
