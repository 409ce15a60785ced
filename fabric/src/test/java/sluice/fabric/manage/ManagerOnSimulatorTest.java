package sluice.fabric.manage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Pacing;
import sluice.fabric.testing.Simulator;
import sluice.fabric.umad.PortChoice;
import sluice.fabric.umad.UmadTransport;

/** The manager on libibumad, judged by the standard diagnostics and with OpenSM as its peer. */
class ManagerOnSimulatorTest {
    private static final String UP = "Subnet up";

    @TempDir
    Path folder;

    /** Takes "once", "stay" or "take-over". */
    public static final class Manager {
        public static void main(String[] mode) throws InterruptedException {
            boolean takeOver = mode[0].equals("take-over");
            boolean up = true;
            try (var channel = MadChannel.open(UmadTransport.open(PortChoice.ANY), Pacing.DEFAULT)) {
                var manager =
                        new SubnetManager(channel, Managed.settings(Duration.ofDays(1), takeOver ? 15 : 0, takeOver));
                if (mode[0].equals("once")) up = manager.runOnce();
                else manager.run();
            }
            System.exit(up ? 0 : 1);
        }
    }

    @Test
    void aTorusComesUpThroughLossySwitchesButADeadNodeIsAFailure() throws IOException {
        try (var simulator = new Simulator(folder, Simulator.net("torus 3 3"))) {
            simulator.console("Error \"sw0-0\" 30", "Error \"sw1-1\" 30", "Error \"n9\" 100");
            Simulator.Result partial =
                    simulator.startJava("n1", Manager.class, "once").await();
            assertEquals(1, partial.status(), partial.output());
            assertTrue(partial.output().contains("did not answer"), partial.output());

            simulator.console("Error \"n9\" 30");
            assertSucceeded(simulator.startJava("n1", Manager.class, "once").await());
            simulator.console("Error \"sw0-0\" 0", "Error \"sw1-1\" 0", "Error \"n9\" 0");
            assertSucceeded(simulator.checkRoutes(9));
        }
    }

    @Test
    void aMasterAnswersQueriesKeepsItsSubnetAndReroutesOnATrap() throws IOException {
        try (var simulator = new Simulator(folder, Simulator.net("fat-tree 4 2 2"))) {
            Simulator.Running master = simulator.startJava("n1", Manager.class, "stay");
            master.awaitOutput(UP, 1);
            assertMaster(simulator, "0x2c90300000011");
            String record = simulator
                    .run("n8", "saquery", "-t", "60000", "NodeRecord", "3")
                    .output();
            assertTrue(record.contains("n3 mlx5_0"), record);

            Simulator.Result second =
                    simulator.startJava("n5", Manager.class, "once").await();
            assertTrue(second.output().contains("already has a master"), second.output());

            simulator.console("Unlink \"leaf1\"[4]");
            master.awaitOutput("15 cables", 1);
            assertSucceeded(simulator.checkRoutes(8));
        }
    }

    @Test
    void openSmIsLeftAloneUntilWeAreToldToTakeOver() throws IOException {
        Simulator.assumeInstalled("opensm");
        try (var simulator = new Simulator(folder, Simulator.net("fat-tree 2 1 4"))) {
            Simulator.Running openSm = simulator.start("n5", "stdbuf", "-oL", "opensm", "-f", "stdout");
            openSm.awaitOutput("SUBNET UP", 1);
            simulator.startJava("n1", Manager.class, "stay").awaitOutput("Standing by", 1);
            assertMaster(simulator, "0x2c90300000051");

            simulator.startJava("n2", Manager.class, "take-over").awaitOutput(UP, 1);
            openSm.awaitOutput("Entering STANDBY state", 1);
            assertMaster(simulator, "0x2c90300000021");
        }
    }

    private static void assertMaster(Simulator simulator, String guid) throws IOException {
        String said = simulator.run("n8", "sminfo", "-t", "60000").output();
        assertTrue(said.contains("sm guid " + guid + ",") && said.contains("SMINFO_MASTER"), said);
    }

    private static void assertSucceeded(Simulator.Result result) {
        assertEquals(0, result.status(), result.output());
    }
}
