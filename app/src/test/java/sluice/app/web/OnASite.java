package sluice.app.web;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a site of its own. */
abstract class OnASite {
    final TestSite site;
    final Api ada;
    final Api bob;
    final Api root;

    OnASite() {
        site = TestSite.start();
        ada = site.as(TestSite.ADA);
        bob = site.as(TestSite.BOB);
        root = site.as(TestSite.ROOT);
    }

    @AfterEach
    void stop() throws IOException {
        site.close();
    }
}
