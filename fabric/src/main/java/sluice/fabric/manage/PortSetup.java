package sluice.fabric.manage;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.Field;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Smp;
import sluice.fabric.smp.SwitchInfo;

/** Takes ports from Init through Armed to Active, and gives end ports their addresses. A port that is already right is not written to. */
final class PortSetup {
    /** As a power of two of 4.096 microseconds: a packet leaves the head of a queue within a quarter of a second. */
    private static final int HEAD_OF_QUEUE_LIFE = 16;

    /** A switch's port that has dropped so many packets in a row for their age drops the next ones at once. */
    private static final int STALL_COUNT = 7;

    /** Eight physical errors, or eight overruns, retrain a link. */
    private static final int ERROR_THRESHOLDS = 0x88;

    /** In a modifier: we know of speeds beyond QDR. A port that is told otherwise may give them up. */
    private static final int KNOWS_EXTENDED_SPEEDS = 1 << 31;

    /** Those that decide whether a port needs writing, and whether that has worked. */
    private static final List<Field> ADDRESSES =
            List.of(PortInfo.LID, PortInfo.LMC, PortInfo.MANAGER_LID, PortInfo.SUBNET_PREFIX);

    private final Pass pass;
    private final Fabric fabric;
    private final Map<Port.End, Integer> lids;
    private final long subnetPrefix;

    PortSetup(Pass pass, Map<Port.End, Integer> lids, long subnetPrefix) {
        this.pass = pass;
        this.fabric = pass.survey.fabric();
        this.lids = lids;
        this.subnetPrefix = subnetPrefix;
    }

    void addressAndArm() {
        for (Device device : fabric.devices()) {
            for (Port port : device.ports()) {
                if (port.peer() == null && !lids.containsKey(port.end())) continue;
                PortInfo now = pass.info(port.end());
                if (now.state() == PortState.INIT && hasStates(port)) arm(port, now);
                else if (lids.containsKey(port.end()) && !sameAddresses(now, addressed(port, now)))
                    write(port, addressed(port, now), () -> {});
            }
        }
    }

    /** A link carries data as soon as it is active, so it waits for the tables of both its ends. */
    void activate() {
        for (Device device : fabric.devices()) {
            for (Port port : device.ports()) {
                if (!hasStates(port) || pass.info(port.end()).state() != PortState.ARMED) continue;
                if (isReady(port.end()) && (port.peer() == null || isReady(port.peer()))) {
                    advance(port, pass.info(port.end()).draft(), PortInfo.ACTIVE);
                }
            }
        }
    }

    /** Has a host join its multicast groups again, since a new manager knows nothing of them. */
    void askToReregister(Port port, Runnable onAsked) {
        PortInfo draft = pass.info(port.end()).draft();
        draft.set(PortInfo.CLIENT_REREGISTER, 1);
        write(port, draft, onAsked);
    }

    private boolean isReady(Port.End port) {
        return pass.info(port).get(PortInfo.STATE) >= PortInfo.ARMED && !pass.lacksRoutes(port.device());
    }

    private boolean hasStates(Port port) {
        return port.number() > 0
                ? port.peer() != null
                : pass.survey.switchInfo(port.device()).get(SwitchInfo.ENHANCED_PORT_0) != 0;
    }

    private void arm(Port port, PortInfo now) {
        PortInfo draft = lids.containsKey(port.end()) ? addressed(port, now) : now.draft();
        PortInfo far = port.peer() == null ? now : pass.info(port.peer());
        int mtu = Math.min(now.get(PortInfo.MTU_CAPACITY), far.get(PortInfo.MTU_CAPACITY));
        int lanes = Math.min(now.get(PortInfo.LANE_CAPACITY), far.get(PortInfo.LANE_CAPACITY));
        draft.set(PortInfo.NEIGHBOUR_MTU, mtu);
        draft.set(PortInfo.OPERATIONAL_LANES, lanes);
        draft.set(PortInfo.ERROR_THRESHOLDS, ERROR_THRESHOLDS);
        if (fabric.device(port.device()).isSwitch() && port.number() > 0) {
            draft.set(PortInfo.HEAD_OF_QUEUE_LIFE, HEAD_OF_QUEUE_LIFE);
            draft.set(PortInfo.STALL_COUNT, STALL_COUNT);
            draft.set(PortInfo.PARTITION_ENFORCEMENT, 0);
        }
        // A link's buffers are laid out before it is armed, not in the same step.
        if (mtu == now.get(PortInfo.NEIGHBOUR_MTU) && lanes == now.get(PortInfo.OPERATIONAL_LANES))
            advance(port, draft, PortInfo.ARMED);
        else write(port, draft, () -> advance(port, draft, PortInfo.ARMED));
    }

    private PortInfo addressed(Port port, PortInfo now) {
        PortInfo draft = now.draft();
        draft.set(PortInfo.LID, lids.getOrDefault(port.end(), 0));
        draft.set(PortInfo.LMC, 0);
        draft.set(PortInfo.MANAGER_LID, lids.getOrDefault(pass.survey.local(), 0));
        draft.set(PortInfo.MANAGER_SERVICE_LEVEL, 0);
        draft.set(PortInfo.SUBNET_PREFIX, subnetPrefix);
        draft.set(PortInfo.SUBNET_TIMEOUT, PortInfo.PACKET_LIFETIME);
        return draft;
    }

    private void advance(Port port, PortInfo draft, int state) {
        draft.set(PortInfo.STATE, state);
        write(port, draft, () -> {});
    }

    /** If only the answer is lost, the repeated change of state is refused. So a port that seems to have failed is read back. */
    private void write(Port port, PortInfo draft, Runnable onWritten) {
        Port.End end = port.end();
        Consumer<String> fail = pass.failureAt(end, "the state and addresses");
        Consumer<String> readBack = failure -> pass.questions.ask(
                pass.get(end, Smp.PORT_INFO, port.number()),
                PortInfo::new,
                info -> {
                    if (obeyed(port, draft, info) && draft.get(PortInfo.CLIENT_REREGISTER) == 0) onWritten.run();
                    else fail.accept(failure);
                },
                fail);
        PortInfo endPort = pass.info(fabric.device(port.device()).isSwitch() ? new Port.End(port.device(), 0) : end);
        int modifier = port.number() | (endPort.has(PortInfo.HAS_EXTENDED_SPEEDS) ? KNOWS_EXTENDED_SPEEDS : 0);
        pass.questions.ask(
                pass.set(end, Smp.PORT_INFO, modifier, draft.bytes()),
                PortInfo::new,
                info -> {
                    if (obeyed(port, draft, info)) onWritten.run();
                    else readBack.accept("kept other values");
                },
                readBack);
    }

    /** Notes a port's answer. An armed port may have become active by itself, on its first data packet. */
    private boolean obeyed(Port port, PortInfo draft, PortInfo answer) {
        pass.learn(port.end(), answer);
        return answer.get(PortInfo.STATE) >= draft.get(PortInfo.STATE)
                && (!lids.containsKey(port.end()) || sameAddresses(draft, answer));
    }

    private static boolean sameAddresses(PortInfo one, PortInfo other) {
        return ADDRESSES.stream().allMatch(field -> one.getLong(field) == other.getLong(field));
    }
}
