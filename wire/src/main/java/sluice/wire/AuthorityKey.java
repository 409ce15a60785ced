package sluice.wire;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import sluice.wire.trust.Authority;

/** The cluster's authority as text, for a standby or a backup. Whoever reads it owns the cluster. */
public final class AuthorityKey {
    private AuthorityKey() {}

    /** Empty for a cluster that has never listened. */
    public static Optional<String> read(Path folder) {
        return Authority.exists(folder)
                ? Optional.of(Authority.open(folder, InstantSource.system()).export())
                : Optional.empty();
    }

    /** Only for whoever holds the home's lock, as is {@link #install}. */
    public static String readOrCreate(Path folder) {
        return Authority.openOrCreate(folder, InstantSource.system()).export();
    }

    /** Takes the place of any other. */
    public static void install(Path folder, String key) {
        if (!read(folder).equals(Optional.of(key))) Authority.install(folder, key);
    }
}
