package sluice.fabric.manage;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import sluice.fabric.routing.Engine;

/**
 * What an administrator chooses about a subnet manager.
 *
 * @param priority decides between managers that start at the same time
 * @param takeOver whether to displace a master that is there at the start
 * @param interval between looks at a fabric that has sent no trap, and at a master that we stand by for
 * @param stateFolder where the LIDs that were given out are remembered, if anywhere
 */
public record Settings(
        Engine engine,
        int priority,
        boolean takeOver,
        Duration interval,
        long subnetPrefix,
        Optional<Path> stateFolder) {
    public static final long DEFAULT_PREFIX = 0xFE80_0000_0000_0000L;
    public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(5);
}
