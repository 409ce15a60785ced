package sluice.sim.faults;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.EpochFence;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;

/**
 * A machine, its agent, and that one's connection to the controller. A connection begins with an inventory and keeps the
 * order of what it carries. Anything on it may be late, repeated, or lost when it breaks.
 */
final class SimulatedNode {
    private final Machine machine;
    private final Dice dice;
    private final Deque<Consumer<SimulatedAgent>> toAgent = new ArrayDeque<>();
    private final Deque<NodeReport> toController = new ArrayDeque<>();
    private @Nullable SimulatedAgent agent;
    private EpochFence fence = new EpochFence();
    private @Nullable Deposed deposed;
    private boolean connected;
    private boolean takesOrders;
    private boolean inventoryAsked;
    private boolean cutOff;

    /** A leader that has been replaced without knowing it, and the orders that it has yet to send. */
    private record Deposed(long epoch, List<NodeOrder> orders) {}

    SimulatedNode(Machine machine, Dice dice) {
        this.machine = machine;
        this.dice = dice;
    }

    String name() {
        return machine.name();
    }

    Machine machine() {
        return machine;
    }

    void send(NodeOrder order) {
        if (!takesOrders) return;
        toAgent.add(running -> running.deliver(order));
        if (dice.oneIn(10)) toAgent.add(toAgent.getLast());
    }

    /** As a heartbeat from a node that counts as gone is answered. */
    void askForInventory() {
        if (!takesOrders || inventoryAsked || cutOff) return;
        inventoryAsked = true;
        toAgent.add(running -> report(running.inventory()));
    }

    /** Starts its agent and connects to the leader of this epoch, unless it has or cannot. */
    void keepUp(long epoch) {
        if (cutOff) return;
        SimulatedAgent running = agent != null ? agent : new SimulatedAgent(machine, dice, this::report);
        agent = running;
        if (connected) return;
        // It may have read some of the old connection's orders before it noticed the break.
        while (!toAgent.isEmpty() && !dice.oneIn(4)) toAgent.removeFirst().accept(running);
        toAgent.clear();
        if (deposed != null && dice.oneIn(2) && fence.admits(deposed.epoch())) {
            deposed.orders().forEach(running::deliver);
            deposed = null;
        }
        connected = fence.admits(epoch);
        inventoryAsked = true;
        report(running.inventory());
    }

    /** Does some of what it has to, or with {@code eager} all. */
    void work(boolean eager) {
        machine.run();
        SimulatedAgent running = agent;
        if (running == null) return;
        while (!cutOff && !toAgent.isEmpty() && (eager || !dice.oneIn(8))) {
            toAgent.removeFirst().accept(running);
            if (dice.oneIn(4)) running.work(false);
        }
        running.work(eager);
    }

    void passReports(boolean eager, Consumer<NodeReport> controller) {
        while (!cutOff && !toController.isEmpty() && (eager || !dice.oneIn(6))) {
            NodeReport report = toController.removeFirst();
            controller.accept(report);
            if (report instanceof NodeReport.Inventory) {
                takesOrders = true;
                inventoryAsked = false;
            } else if (!eager && dice.oneIn(10)) {
                toController.add(report);
            }
        }
    }

    /** While it is cut off nothing gets through either way, and a dead agent stays dead. Its steps run on. */
    void cutOff(boolean cut) {
        cutOff = cut;
    }

    /** Returns whether there was a connection. */
    boolean disconnect() {
        boolean was = connected;
        connected = false;
        takesOrders = false;
        toController.clear();
        return was;
    }

    /** The fence is not stored. A deposed leader admits no new connection, so it cannot reach the next agent. */
    void killAgent() {
        agent = null;
        fence = new EpochFence();
        deposed = null;
        toAgent.clear();
        disconnect();
    }

    void mayMeet(long oldEpoch, List<NodeOrder> unsent) {
        var own = new ArrayList<>(unsent);
        own.removeIf(order -> !order.node().equals(name()));
        if (agent != null && !own.isEmpty()) deposed = new Deposed(oldEpoch, own);
    }

    /** Whether all that the controller has ordered has reached the supervisors. */
    boolean hasCaughtUp() {
        return takesOrders && !inventoryAsked && toAgent.isEmpty() && agent != null && agent.hasCaughtUp();
    }

    boolean isQuiet() {
        return hasCaughtUp() && toController.isEmpty() && agent != null && agent.isIdle();
    }

    private void report(NodeReport report) {
        if (connected) toController.add(report);
    }
}
