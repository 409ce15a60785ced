package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import sluice.app.daemon.Configuration;
import sluice.app.home.Home;
import sluice.model.refusal.Refused;

/** Tells the launcher, by a file in the home, whether to give the daemon's JVM the settings for a large cluster. */
final class ClusterSize {
    private static final int LARGE_FROM_NODES = 500;

    private ClusterSize() {}

    static void noteIn(Home home, Optional<Path> configFile) throws IOException {
        Path mark = home.folder().resolve("large");
        if (isLarge(configFile)) Home.replaceLine(mark, "");
        else Files.deleteIfExists(mark);
    }

    private static boolean isLarge(Optional<Path> configFile) {
        try {
            return configFile.isPresent()
                    && Configuration.load(configFile).cluster().nodes().size() >= LARGE_FROM_NODES;
        } catch (Refused _) {
            return false; // The daemon says what is wrong.
        }
    }
}
