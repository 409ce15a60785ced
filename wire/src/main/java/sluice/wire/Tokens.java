package sluice.wire;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import sluice.wire.trust.Authority;

/** Makes tokens from the hub's folder alone, so whoever can read that may. One token serves any number of machines. */
public final class Tokens {
    public static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);

    private Tokens() {}

    /** With {@code administrator}, administrators may act from the machines that join with it. */
    public static String mint(Path folder, Duration lifetime, boolean administrator, boolean computeOnly) {
        return Authority.open(folder, InstantSource.system())
                .mint(lifetime, administrator, computeOnly)
                .format();
    }
}
