package sluice.app.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox;

/** The command itself. The library is tested in the messaging module, and timed by bench/messaging. */
class PingPongIT {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void prepare() {
        sandbox.export("PATH", Sandbox.DIST + "/bin:" + System.getenv("PATH"));
    }

    @AfterEach
    void close() {
        sandbox.close();
    }

    @Test
    void twoProcessesAreTimedInOneLine() {
        String line = sandbox.output("sluice fabric pingpong --size 70000 --warm-up 0 --time 1");
        assertTrue(
                line.matches("provider shm size 70000 round-trips \\d+ one-way-us \\d+\\.\\d{3} MB/s [\\d.]+"), line);
    }

    @Test
    void anUnknownProviderIsRefusedWithTheChoices() {
        Sandbox.Result result = sandbox.run("sluice fabric pingpong --provider udp");
        assertEquals(2, result.status());
        assertTrue(result.err().contains("no provider 'udp'; there are auto, shm, tcp"), result.err());
    }
}
