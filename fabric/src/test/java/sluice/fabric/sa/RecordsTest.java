package sluice.fabric.sa;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.fabric.sa.Request.GET;
import static sluice.fabric.sa.Request.GET_TABLE;
import static sluice.fabric.sa.Request.record;
import static sluice.fabric.sa.Request.records;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Mad;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.smp.PortInfo;

/** Three leaves (devices 0, 3 and 6) with two hosts each, and a spine (9). The third leaf's uplink is narrow, with a small MTU. */
class RecordsTest {
    private static final int NODE = 0x11;
    private static final int PORT = 0x12;
    private static final int PATH = 0x35;
    private static Administered subnet;

    @BeforeAll
    static void bringUp() throws Exception {
        subnet = new Administered(
                Fabrics.fatTree(3, 1, 2).toBuilder().describe(4, "n3 mlx5_0").build());
        for (Port.End end : List.of(new Port.End(6, 3), new Port.End(9, 3))) {
            subnet.memory.info(end).set(PortInfo.WIDTH, 1);
            subnet.memory.info(end).set(PortInfo.MTU_CAPACITY, 3);
        }
        subnet.memory.info(new Port.End(2, 1)).set(PortInfo.CAPABILITIES, PortInfo.HAS_EXTENDED_SPEEDS | 0x10);
        subnet.publish();
    }

    private static Mad ask(Request request) {
        return subnet.ask(4, request);
    }

    private static Request path(int method, int from, int to) {
        return new Request(method, PATH)
                .with(5, 42, 2, subnet.host(from).lid())
                .with(4, 40, 2, subnet.host(to).lid());
    }

    private static Gid gid(int host) {
        return new Gid(Request.LINK_LOCAL, subnet.host(host).guid().value());
    }

    @Test
    void aNodeIsFoundByItsLidOrThePortsGuid() {
        Port port = subnet.host(4);
        ByteBuffer byLid = record(ask(new Request(GET, NODE).with(0, 0, 2, port.lid())));
        assertEquals(port.guid().value(), byLid.getLong(24));
        assertEquals("n3 mlx5_0\0", UTF_8.decode(byLid.slice(44, 10)).toString());
        assertEquals(
                byLid,
                record(ask(new Request(GET, NODE).with(8, 24, 8, port.guid().value()))));
    }

    @Test
    void aPortHasItsOwnGuidAndNoAlias() {
        Port port = subnet.host(4);
        ByteBuffer guids =
                record(ask(new Request(GET, 0x30).with(0, 0, 2, port.lid()).with(1, 2, 1, 0)));
        assertEquals(List.of(port.guid().value(), 0L), List.of(guids.getLong(8), guids.getLong(16)));
    }

    @Test
    void aTableIsOneLongDatagramForTheKernelToCut() {
        Mad answer = ask(new Request(GET_TABLE, NODE));
        assertEquals(0x92, answer.method());
        assertEquals(56 + 10 * 112, answer.bytes().length);
        assertEquals(1, answer.bytes()[26] & 1, "segmentation is active");
        assertEquals(
                4, records(ask(new Request(GET_TABLE, NODE).with(4, 6, 1, 2))).size(), "switches");
        Mad empty = ask(new Request(GET_TABLE, NODE).with(0, 0, 2, 999));
        assertEquals(List.of(0, 56), List.of(empty.status(), empty.bytes().length));
    }

    @Test
    void portsAreFoundByNumberOrBySomeOfTheirCapabilities() {
        int spine = subnet.fabric.device(9).port(0).lid();
        assertEquals(
                1,
                record(ask(new Request(GET, PORT).with(0, 0, 2, spine).with(1, 2, 1, 3)))
                        .get(35),
                "width");
        var request = new Request(GET_TABLE, PORT).with(7, 24, 4, 0x10);
        assertEquals(0, records(ask(request)).size());
        request.mad().bytes()[20] = (byte) 0x80;
        assertEquals(
                List.of(subnet.host(2).lid()),
                records(ask(request)).stream()
                        .map(each -> (int) each.getShort(0))
                        .toList());
    }

    @Test
    void linksSwitchesTablesAndTheManagerAreListed() {
        assertEquals(2 * 9, records(ask(new Request(GET_TABLE, 0x20))).size());
        assertEquals(4, records(ask(new Request(GET_TABLE, 0x14))).size());
        ByteBuffer table = record(ask(new Request(GET, 0x15)
                .with(0, 0, 2, subnet.fabric.device(3).port(0).lid())));
        assertEquals(2, table.get(8 + subnet.host(5).lid()));
        ByteBuffer manager = record(ask(new Request(GET, 0x18)));
        assertEquals(subnet.host(1).lid(), manager.getShort(0));
        assertEquals(0, manager.getLong(12), "its key is withheld");
    }

    @Test
    void aPathHasTheMtuAndRateOfItsWeakestLink() {
        assertEquals(0x84_90, record(ask(path(GET, 1, 4))).getChar(54), "2,048 bytes, 100 Gbit/s");
        assertEquals(0x83_8F, record(ask(path(GET, 1, 7))).getChar(54), "1,024 bytes, 25 Gbit/s");
        assertEquals(0x84_90, record(ask(path(GET, 8, 7))).getChar(54));
    }

    @Test
    void aPathIsFoundAsTheKernelAsksForIt() {
        var request = new Request(GET, PATH)
                .gid(2, 8, gid(4))
                .gid(3, 24, gid(1))
                .with(12, 49, 1, 0x81)
                .with(11, 49, 1, 0x81);
        ByteBuffer path = record(ask(request.with(13, 50, 2, 0xFFFF)
                .with(10, 48, 1, 5)
                .with(0, 0, 1, 1)
                .with(1, 1, 7, 99)));
        assertEquals(subnet.host(4).lid(), path.getShort(40));
        assertEquals(subnet.host(1).lid(), path.getShort(42));
        assertEquals((1L << 56) + 99, path.getLong(0), "service");
        assertEquals(0x05_80_FFFF, path.getInt(48), "traffic class, reversible, partition");
    }

    @Test
    void aPathIsLoweredOnRequestButNeverRaised() {
        assertEquals(0x82, record(ask(path(GET, 1, 4).selected(16, 54, 0x43))).get(54) & 0xFF, "less than 1,024");
        assertEquals(0x87, record(ask(path(GET, 1, 4).selected(18, 55, 0x87))).get(55) & 0xFF, "exactly 40");
        assertEquals(0x90, record(ask(path(GET, 1, 4).selected(18, 55, 0x09))).get(55) & 0xFF, "more than 80");
        assertEquals(0x300, ask(path(GET, 1, 7).selected(18, 55, 0x07)).status(), "more than 40");
        assertEquals(0x300, ask(path(GET, 1, 4).selected(16, 54, 0x85)).status(), "exactly 4,096");
    }

    @Test
    void aPathQueryWithOneEndListsAllOthers() {
        assertEquals(
                10,
                records(ask(new Request(GET_TABLE, PATH).gid(3, 24, gid(1)))).size());
    }

    @Test
    void eachMistakeHasItsStatus() {
        assertEquals(0x300, ask(new Request(GET, NODE).with(0, 0, 2, 999)).status());
        assertEquals(0x400, ask(new Request(GET, NODE)).status());
        assertEquals(
                0x500,
                ask(new Request(GET, PATH).gid(3, 24, gid(1)).gid(2, 8, new Gid(1, 5)))
                        .status(),
                "another subnet");
        assertEquals(
                0x300,
                ask(new Request(GET, PATH).gid(2, 8, new Gid(Request.LINK_LOCAL, 5)))
                        .status());
        assertEquals(0x300, ask(path(GET, 1, 4).with(13, 50, 2, 0x8001)).status(), "another partition");
        assertEquals(0x300, ask(new Request(GET, 0x31)).status(), "no service is registered");
        assertEquals(0x0C, ask(new Request(Request.SET, 0x31)).status());
        assertEquals(0x0C, ask(new Request(Request.SET, NODE)).status());
        var old = new Request(GET, NODE);
        old.mad().bytes()[2] = 1;
        assertEquals(0x04, ask(old).status());
        var unready = new Administered(Fabrics.fatTree(1, 1, 1)).administrator;
        assertEquals(0x01, unready.answer(new Request(GET, NODE).at(1)).status());
    }

    @Test
    void randomRequestsAreAllAnswered() {
        var random = new Random(1);
        int[] methods = {GET, GET_TABLE, Request.SET, Request.DELETE, 0x13, 0x14};
        int[] attributes = {0x01, NODE, PORT, 0x14, 0x15, 0x18, 0x20, PATH, 0x38, 0xFFFF};
        for (int i = 0; i < 3_000; i++) {
            var request =
                    new Request(methods[random.nextInt(methods.length)], attributes[random.nextInt(attributes.length)]);
            for (int left = random.nextInt(12); left > 0; left--)
                request.with(random.nextInt(24), random.nextInt(64), 2, random.nextInt());
            assertTrue(ask(request).isResponse());
        }
    }
}
