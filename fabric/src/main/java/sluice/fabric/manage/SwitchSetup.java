package sluice.fabric.manage;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.routing.MulticastTables;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;
import sluice.fabric.sweep.Survey;

/** Programs the switches' forwarding tables, and remembers what they hold from one pass to the next. */
final class SwitchSetup {
    private static final int LIDS_IN_BLOCK = 64;

    /** A multicast block's modifier says in its top four bits which sixteen ports it is about. */
    private static final int POSITION_SHIFT = 28;

    /** As a power of two of 4.096 microseconds: a switch drops a packet that it has held for a second. */
    private static final int PACKET_LIFE = 18;

    private final TableImage unicast = new TableImage(Smp.UNICAST_TABLE, "the forwarding table");
    private final TableImage multicast = new TableImage(Smp.MULTICAST_TABLE, "the multicast table");
    private final Map<Guid, Integer> tops = new HashMap<>();

    /** It never shrinks, so the entries of groups that have ended are cleared. */
    private int multicastBlocks;

    /** Forgets the switches that have been away, restarted, or been set up by another manager. */
    void review(Survey survey, int managerLid) {
        Set<Guid> trusted = survey.fabric().switches().stream()
                .filter(device -> tops.getOrDefault(device.guid(), -1)
                        == survey.switchInfo(device.index()).get(SwitchInfo.UNICAST_TOP))
                .filter(device ->
                        survey.portInfo(device.port(0).end()).orElseThrow().get(PortInfo.MANAGER_LID) == managerLid)
                .map(Device::guid)
                .collect(Collectors.toSet());
        tops.keySet().retainAll(trusted);
        unicast.retain(trusted);
        multicast.retain(trusted);
    }

    /** Has the next pass read its tables back. */
    void doubt(Device device) {
        unicast.forget(device.guid());
        multicast.forget(device.guid());
    }

    /** Block by block across all switches, so that no one of them gets the whole window. */
    void writeUnicast(Pass pass, ForwardingTables tables) {
        List<Device> switches = pass.survey.fabric().switches();
        List<byte[]> rows =
                switches.stream().map(device -> tables.of(device.guid())).toList();
        for (int first = 0; first <= tables.topLid(); first += LIDS_IN_BLOCK) {
            for (int s = 0; s < switches.size(); s++) {
                byte[] block = Arrays.copyOfRange(rows.get(s), first, first + LIDS_IN_BLOCK);
                Arrays.fill(block, Math.min(LIDS_IN_BLOCK, tables.topLid() + 1 - first), LIDS_IN_BLOCK, (byte)
                        ForwardingTables.NO_PORT);
                int top = pass.switchInfo(switches.get(s)).get(SwitchInfo.UNICAST_TOP);
                unicast.ensure(pass, switches.get(s), first / LIDS_IN_BLOCK, block, top > 0 && first <= top);
            }
        }
    }

    void writeMulticast(Pass pass, MulticastTables tables) {

        multicastBlocks = Math.max(multicastBlocks, tables.blockCount());
        for (int block = 0; block < multicastBlocks; block++) {
            for (Device device : pass.survey.fabric().switches()) {
                if (block * MulticastTables.LIDS_IN_BLOCK
                        >= pass.switchInfo(device).get(SwitchInfo.MULTICAST_CAPACITY)) continue;
                for (int position = 0; position < MulticastTables.positionCount(device); position++) {
                    multicast.ensure(
                            pass,
                            device,
                            (position << POSITION_SHIFT) | block,
                            tables.block(device.guid(), block, position),
                            pass.switchInfo(device).get(SwitchInfo.UNICAST_TOP) > 0);
                }
            }
        }
    }

    /** Puts the tables into effect, and acknowledges the changes of ports that this pass has seen to. */
    void writeTops(Pass pass, int topLid) {
        for (Device device : pass.survey.fabric().switches()) {
            SwitchInfo now = pass.switchInfo(device);
            tops.put(device.guid(), now.get(SwitchInfo.UNICAST_TOP));
            SwitchInfo draft = now.draft();
            draft.set(SwitchInfo.UNICAST_TOP, topLid);
            if (multicastBlocks > 0 && pass.info(device.port(0).end()).has(PortInfo.HAS_MULTICAST_TOP)) {
                int lids = Math.min(
                        multicastBlocks * MulticastTables.LIDS_IN_BLOCK, now.get(SwitchInfo.MULTICAST_CAPACITY));
                draft.set(SwitchInfo.MULTICAST_TOP, MulticastTables.FIRST_LID + lids - 1);
            }
            if (pass.lacksRoutes(device.index()) || (Arrays.equals(draft.bytes(), now.bytes()) && !now.portChanged()))
                continue;
            draft.set(SwitchInfo.PACKET_LIFE, PACKET_LIFE);
            Port.End end = device.port(0).end();
            Consumer<String> fail = pass.routingFailureAt(device, "the size of the forwarding table");
            Consumer<SwitchInfo> check = info -> {
                pass.learn(device, info);
                tops.put(device.guid(), info.get(SwitchInfo.UNICAST_TOP));
                if (info.get(SwitchInfo.UNICAST_TOP) != topLid) fail.accept("kept another value");
                if (now.portChanged()) rereadPorts(pass, device);
            };
            pass.questions.ask(pass.set(end, Smp.SWITCH_INFO, 0, draft.bytes()), SwitchInfo::new, check, fail);
        }
    }

    /** The acknowledgement also erased any change since the sweep. A port that is about to be activated will tell of one itself. */
    private static void rereadPorts(Pass pass, Device device) {
        for (Port port : device.ports()) {
            if (port.number() == 0 || pass.survey.portInfo(port.end()).isEmpty()) continue;
            PortState expected = pass.info(port.end()).state();
            if (expected == PortState.ARMED) continue;
            Consumer<String> fail = pass.failureAt(port.end(), "up the link");
            Consumer<PortInfo> compare = info -> {
                if (info.state() != expected) fail.accept("changed during the sweep");
            };
            pass.questions.ask(pass.get(port.end(), Smp.PORT_INFO, port.number()), PortInfo::new, compare, fail);
        }
    }
}
