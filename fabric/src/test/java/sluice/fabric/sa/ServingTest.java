package sluice.fabric.sa;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.manage.SubnetManager;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.testing.Await;
import sluice.fabric.testing.MemoryFabric;
import sluice.fabric.testing.Simulator;
import sluice.fabric.umad.PortChoice;
import sluice.fabric.umad.UmadTransport;

/** The administrator inside a running manager, asked from other nodes. */
class ServingTest {
    private static final long FIRST_PORT = 0x2c90300000011L;

    /** Without arguments it manages. With the manager's LID and its own port's GUID it joins the broadcast group. */
    public static final class Node {
        public static void main(String[] arguments) throws InterruptedException {
            int status = 0;
            try (var channel = MadChannel.open(UmadTransport.open(PortChoice.ANY), MemoryFabric.PATIENT)) {
                if (arguments.length == 0) {
                    new SubnetManager(channel, Administered.settings()).run();
                } else {
                    var join =
                            Request.membership(Request.SET, MulticastTest.BROADCAST, Long.parseLong(arguments[1]), 1);
                    status = channel.request(join.at(Integer.parseInt(arguments[0])))
                            .join()
                            .status();
                }
            }
            System.exit(status == 0 ? 0 : 1);
        }
    }

    @Test
    void aTableOfManyPacketsArrivesWhole() throws InterruptedException {
        var fabric = new MemoryFabric(Fabrics.fatTree(4, 2, 4));
        var home = new Port.End(1, 1);
        try (var managing = MadChannel.open(fabric.attach(home), MemoryFabric.PATIENT);
                var asking = MadChannel.open(fabric.attach(new Port.End(16, 1)), MemoryFabric.PATIENT)) {
            Thread manager = Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                new SubnetManager(managing, Administered.settings()).run();
                return null;
            }));
            try {
                Await.until("the subnet is up", fabric::isUp);
                Mad paths = asking.request(new Request(Request.GET_TABLE, 0x35)
                                .at(fabric.info(home).lid()))
                        .join();
                assertEquals(22 * 22, Request.records(paths).size());
            } finally {
                manager.interrupt();
                manager.join();
            }
        }
    }

    @Test
    void theStandardToolsSeePathsGroupsAndMulticastTables(@TempDir Path folder) throws IOException {
        try (var simulator = new Simulator(folder, Simulator.net("fat-tree 2 1 2"))) {
            simulator.startJava("n1", Node.class).awaitOutput("Subnet up", 1);
            long secondPort = FIRST_PORT + 0x10;
            String path = saquery(simulator, "--sgid-to-dgid", "fe80::2:c903:0:21-fe80::2:c903:0:41");
            assertTrue(path.contains(" mtu 0x84 rate 0x91 "), path);
            String group = saquery(simulator, "-g");
            assertTrue(group.contains("MGID ff12:401b:ffff::ffff:ffff Mlid 0xC000"), group);

            String managerLid = saquery(simulator, "SMIR").replaceAll(".* LID (\\d+) .*", "$1");
            Simulator.Result joined = simulator
                    .startJava("n2", Node.class, managerLid, Long.toString(secondPort))
                    .await();
            assertEquals(0, joined.status(), joined.output());
            String members = saquery(simulator, "--smkey", "1", "MCMR");
            assertTrue(members.contains("PortGid fe80::2:c903:0:21 "), members);
            String masks = saquery(simulator, "MFTR");
            assertTrue(masks.contains(" 0xc000 0x0004 "), masks);
            Await.until(
                    "the first leaf copies the group to its second port",
                    () -> firstLeafsTable(simulator).matches("(?s).*\n0xc000 {10}x\\s*\n.*"));
        }
    }

    /** On one line, without the dots. */
    private static String saquery(Simulator simulator, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of("saquery", "-t", "60000"));
        command.addAll(List.of(arguments));
        return simulator.run("n4", command.toArray(String[]::new)).output().replaceAll("[.\\s]+", " ");
    }

    private static String firstLeafsTable(Simulator simulator) {
        try {
            return simulator.run("n1", "ibroute", "-M", "-D", "0,1").output();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
