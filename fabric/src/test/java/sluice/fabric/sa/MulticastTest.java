package sluice.fabric.sa;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.fabric.sa.Request.DELETE;
import static sluice.fabric.sa.Request.GET_TABLE;
import static sluice.fabric.sa.Request.SET;
import static sluice.fabric.sa.Request.record;
import static sluice.fabric.sa.Request.records;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Mad;
import sluice.fabric.routing.Fabrics;
import sluice.fabric.routing.MulticastTables;
import sluice.fabric.smp.SwitchInfo;

/** Three leaves (devices 0, 3 and 6) with two hosts each, and two spines (9 and 10). */
class MulticastTest {
    static final Gid BROADCAST = new Gid(0xFF12_401B_FFFF_0000L, 0xFFFF_FFFFL);
    private static final Gid ALL_HOSTS = new Gid(0xFF12_401B_FFFF_0000L, 1);
    private static final int FULL = 1;
    private static final int RECEIVER = 2;
    private static final int SENDER = 4;

    private Administered subnet;

    @BeforeEach
    void bringUp() throws Exception {
        subnet = new Administered(Fabrics.fatTree(3, 2, 2)).publish();
    }

    private Request request(int method, Gid group, int host, int state) {
        return Request.membership(method, group, subnet.host(host).guid().value(), state);
    }

    private Mad send(int method, Gid group, int host, int state) {
        return subnet.ask(host, request(method, group, host, state));
    }

    private Mad found(Gid group, int host) {
        return subnet.ask(host, request(SET, group, host, FULL).founding());
    }

    /** The hosts, by their index in the cabling, that get a copy of what one sends. */
    private List<Integer> receivers(int sender, int lid) {
        var reached = new ArrayList<Integer>();
        flood(
                subnet.administrator.multicast(),
                subnet.fabric.peerOf(subnet.host(sender)).orElseThrow(),
                lid,
                reached,
                0);
        return reached.stream().sorted().toList();
    }

    private void flood(MulticastTables tables, Port entry, int lid, List<Integer> reached, int hops) {
        assertTrue(hops < 8, "a loop");
        Device device = subnet.fabric.device(entry.device());
        if (!device.isSwitch())
            reached.add(
                    subnet.memory.cabling().find(device.guid()).orElseThrow().index());
        for (int out : tables.ports(device.guid(), lid)) {
            if (out != entry.number())
                flood(tables, subnet.fabric.peerOf(device.port(out)).orElseThrow(), lid, reached, hops + 1);
        }
    }

    @Test
    void theBroadcastGroupIsThereForIpoibToJoin() {
        Mad answer = subnet.ask(4, request(SET, BROADCAST, 4, FULL).with(7, 40, 2, 0xFFFF));
        ByteBuffer group = record(answer);
        assertEquals(0x81, answer.method());
        assertEquals(subnet.host(4).guid().value(), group.getLong(24));
        assertEquals(0x0000_0B1B_C000_8400L, group.getLong(32), "Q_Key, LID, MTU, traffic class");
        assertEquals(0xFFFF_8392, group.getInt(40), "partition, rate, lifetime");
        assertEquals(0x21, group.get(48), "scope, join state");
        assertEquals(1, subnet.changes.get());
    }

    @Test
    void eachReceiverGetsOneCopyAndASenderNone() {
        for (int host : List.of(1, 2, 4)) send(SET, BROADCAST, host, FULL);
        send(SET, BROADCAST, 5, RECEIVER);
        send(SET, BROADCAST, 7, SENDER);
        assertEquals(List.of(2, 4, 5), receivers(1, 0xC000));
        assertEquals(List.of(1, 2, 4, 5), receivers(7, 0xC000));
        assertEquals(0x95, send(DELETE, BROADCAST, 4, FULL).method());
        assertEquals(List.of(2, 5), receivers(1, 0xC000));
    }

    @Test
    void aGroupOnOneLeafUsesNoOtherSwitch() {
        found(ALL_HOSTS, 7);
        found(ALL_HOSTS, 8);
        MulticastTables tables = subnet.administrator.multicast();
        for (Device device : subnet.fabric.switches()) {
            byte[] expected = Arrays.copyOf(new byte[] {0, 0, 0, (byte) (device.index() == 6 ? 0b110 : 0)}, 64);
            assertArrayEquals(expected, tables.block(device.guid(), 0, 0));
        }
    }

    @Test
    void theTreeMovesOffAFailedCableAndForgetsAHostThatHasGone() throws Exception {
        for (int host : List.of(1, 4, 7, 8)) send(SET, BROADCAST, host, FULL);
        int uplink = subnet.administrator
                .multicast()
                .ports(subnet.fabric.device(3).guid(), 0xC000)
                .getLast();
        subnet.memory.setLink(new Port.End(3, uplink), false);
        subnet.memory.setLink(new Port.End(8, 1), false);
        subnet.publish();
        assertEquals(List.of(4, 7), receivers(1, 0xC000));
        assertEquals(
                3,
                records(subnet.ask(1, new Request(GET_TABLE, 0x38).withManagerKey()))
                        .size());
    }

    @Test
    void aGroupBeginsWithItsFirstFullMemberAndEndsWithItsLast() {
        assertEquals(
                0x200,
                subnet.ask(4, request(SET, ALL_HOSTS, 4, SENDER).founding()).status());
        assertEquals(0x600, send(SET, ALL_HOSTS, 1, FULL).status());
        assertEquals(0xC001, record(found(ALL_HOSTS, 1)).getChar(36));
        assertEquals(0xC001, record(send(SET, ALL_HOSTS, 4, SENDER)).getChar(36));
        assertEquals(List.of(1), receivers(4, 0xC001));
        assertEquals(2, records(subnet.ask(1, new Request(GET_TABLE, 0x38))).size());
        assertEquals(0, send(DELETE, ALL_HOSTS, 1, FULL).status());
        assertEquals(1, records(subnet.ask(1, new Request(GET_TABLE, 0x38))).size());
        assertEquals(0xC000, subnet.administrator.multicast().topLid());
    }

    @Test
    void joinStatesAddUpAndAreGivenUpOneByOne() {
        send(SET, BROADCAST, 1, FULL);
        assertEquals(0x25, record(send(SET, BROADCAST, 1, SENDER)).get(48));
        assertEquals(0x200, send(DELETE, BROADCAST, 1, RECEIVER).status());
        send(DELETE, BROADCAST, 1, FULL);
        var own = new Request(Request.GET, 0x38)
                .gid(1, 16, new Gid(Request.LINK_LOCAL, subnet.host(1).guid().value()));
        assertEquals(0x24, record(subnet.ask(1, own)).get(48));
    }

    @Test
    void aGroupWithoutAGidIsGivenOneAndHasAPath() {
        ByteBuffer first = record(found(Gid.NONE, 1));
        assertEquals(0xFF12_A01B, first.getInt(0));
        assertNotEquals(first.getLong(8), record(found(Gid.NONE, 1)).getLong(8));
        var path = new Request(Request.GET, 0x35).gid(2, 8, new Gid(first.getLong(0), first.getLong(8)));
        assertEquals(
                0xC001,
                record(subnet.ask(4, path.with(5, 42, 2, subnet.host(4).lid()))).getChar(40));
    }

    @Test
    void aJoinOnImpossibleTermsOrForAnotherPortIsRefused() {
        assertEquals(
                0x200,
                subnet.ask(1, request(SET, BROADCAST, 1, FULL).with(2, 32, 4, 7))
                        .status(),
                "Q_Key");
        assertEquals(
                0x200,
                subnet.ask(1, request(SET, BROADCAST, 1, FULL).selected(4, 38, 0x83))
                        .status(),
                "MTU");
        assertEquals(
                0x200,
                subnet.ask(1, request(SET, ALL_HOSTS, 1, FULL).founding().selected(4, 38, 0x85))
                        .status(),
                "beyond the port");
        assertEquals(0x200, found(new Gid(Request.LINK_LOCAL, 1), 1).status(), "no multicast GID");
        assertEquals(0x200, send(SET, BROADCAST, 1, 0).status());
        assertEquals(0x700, subnet.ask(2, request(SET, BROADCAST, 1, FULL)).status());
        assertEquals(0, subnet.changes.get());
    }

    @Test
    void thereAreNoMoreGroupsThanTheSmallestSwitchHolds() throws Exception {
        subnet.memory.node(9).switchInfo().set(SwitchInfo.MULTICAST_CAPACITY, 2);
        subnet.publish();
        assertEquals(0, found(ALL_HOSTS, 1).status());
        assertEquals(0x100, found(Gid.NONE, 1).status());
    }
}
