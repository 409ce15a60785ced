package sluice.app.follow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

/** Sluice's own long commands carry on through a crash of the daemon. */
class FollowingIT {
    private static final String GATED = "echo before; until [ -e go ]; do sleep 0.1; done; echo after; exit 3";

    @Test
    void waitAndLogsOutlastACrashAndRepeatNothing() {
        try (var cluster = TestCluster.start()) {
            String job = cluster.output("submit --wrap '" + GATED + "'");
            var waiter = cluster.inBackground("sluice wait " + job);
            var follower = cluster.inBackground("sluice logs -f " + job + " >shown");
            cluster.await("grep -q before shown");

            cluster.crashAndRestart();
            cluster.output("touch go");

            assertEquals(0, follower.finish().status());
            assertEquals("before\nafter", cluster.output("cat shown"));
            Sandbox.Result waited = waiter.finish();
            assertEquals(1, waited.status());
            assertEquals("sluice: error: Job " + job + " ended as FAILED, with exit code 3.\n", waited.err());
        }
    }
}
