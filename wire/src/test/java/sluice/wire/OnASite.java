package sluice.wire;

import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnASite {
    /** Held, since a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("sluice.wire");

    Site site;

    @BeforeEach
    void openSite(@TempDir Path folder) {
        LOG.setLevel(Level.OFF);
        site = new Site(folder);
    }

    @AfterEach
    void closeSite() {
        site.close();
    }
}
