package sluice.app.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import sluice.app.Sandbox;

/** The command itself, with no cluster. The manager's behaviour is tested in the fabric module. */
class ManageIT {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void prepare() {
        Path tools = Path.of("../fabric/src/test/tools").toAbsolutePath();
        sandbox.export("PATH", Sandbox.DIST + "/bin:" + tools + ":" + System.getenv("PATH") + ":/usr/sbin");
        sandbox.export("SLUICE_HOME", sandbox.root() + "/home");
        sandbox.export("IBSIM_SOCKNAME", sandbox.root().getFileName().toString());
    }

    @AfterEach
    void close() {
        sandbox.close();
    }

    @Test
    void aSubnetComesUpOnceAndAManagerThatStaysStopsCleanly() {
        for (String program : List.of("ibsim", "ibsim-run", "ibnetdiscover", "python3")) {
            assumeTrue(sandbox.run("command -v " + program).status() == 0, program + " is not installed");
        }
        sandbox.start("make-net fat-tree 2 2 2 >net && exec ibsim -s -n net");
        Await.until(
                "ibsim listens",
                () -> sandbox.run("grep -q \"@$IBSIM_SOCKNAME:ctl\" /proc/net/unix")
                                .status()
                        == 0);
        sandbox.output("ibsim-run sluice fabric manage --once --engine updn && check-routes --hosts 4");
        assertEquals("8", sandbox.output("wc -l <\"$SLUICE_HOME\"/fabric/lids-0x0002c90300000011"));

        Sandbox.Running manager = sandbox.start("echo $$; exec ibsim-run sluice fabric manage");
        Await.until("the subnet is up", () -> manager.errSoFar().contains("Subnet up"));
        sandbox.output("kill " + manager.outSoFar());
        assertEquals(0, manager.finish().status(), manager::errSoFar);
        assertEquals("net", sandbox.output("ls"));
    }

    @Test
    void anUnknownEngineIsRefusedWithTheChoices() {
        Sandbox.Result result = sandbox.run("sluice fabric manage --once --engine magic");
        assertEquals(2, result.status());
        assertTrue(result.err().contains("no routing engine 'magic'. Choose one of balanced"), result.err());
    }
}
