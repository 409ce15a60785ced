package sluice.sim.faults;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.signal.Signals;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;

/**
 * A node as the controller may rely on it: claims and exit records in a spool that outlives the daemon. What is on its
 * way to or from the daemon dies with the daemon.
 */
final class SimulatedNode {
    private final String name;
    private final SplittableRandom random;
    private final Ledger ledger;
    private final Deque<NodeOrder> orders = new ArrayDeque<>();
    private final Deque<NodeReport> reports = new ArrayDeque<>();
    private final Map<StepKey, Running> running = new LinkedHashMap<>();
    private final Map<StepKey, NodeReport.StepEnded> exitRecords = new LinkedHashMap<>();
    private int boots;
    private boolean cutOff;

    private record Running(
            Instant ends, ExitStatus exit, @Nullable StopCause stoppedFor) {}

    SimulatedNode(String name, SplittableRandom random, Ledger ledger) {
        this.name = name;
        this.random = random;
        this.ledger = ledger;
    }

    String name() {
        return name;
    }

    void send(NodeOrder order) {
        if (cutOff) return;
        orders.add(order);
        if (random.nextInt(10) == 0) orders.add(order);
    }

    /** Carries out some of its orders, or with {@code eager} all, and ends the steps whose time has come. */
    void work(Instant now, boolean eager) {
        while (!orders.isEmpty() && (eager || random.nextInt(4) > 0)) obey(orders.removeFirst(), now);
        for (StepKey key : List.copyOf(running.keySet())) {
            Running step = Objects.requireNonNull(running.get(key));
            if (step.ends().isAfter(now)) continue;
            running.remove(key);
            if (step.stoppedFor() == null) ledger.exited(key, step.exit());
            finish(new NodeReport.StepEnded(name, key, step.ends(), step.exit(), Usage.NONE, step.stoppedFor(), null));
        }
    }

    List<NodeReport> takeReports(boolean eager) {
        var taken = new ArrayList<NodeReport>();
        if (cutOff) reports.clear();
        while (!reports.isEmpty() && (eager || random.nextInt(4) > 0)) {
            taken.add(reports.removeFirst());
            if (taken.getLast() instanceof NodeReport.StepEnded && random.nextInt(10) == 0) taken.add(taken.getLast());
        }
        return taken;
    }

    /** From now on nothing gets through, either way. Its steps run on, and it may yet carry out the orders that it has. */
    void cutOff() {
        cutOff = true;
    }

    void heal() {
        cutOff = false;
        reconnect();
    }

    boolean isRegistering() {
        return reports.peekFirst() instanceof NodeReport.Inventory;
    }

    /** What was on its way is lost, and it begins with its inventory. */
    void reconnect() {
        orders.clear();
        reports.clear();
        reports.add(new NodeReport.Inventory(
                name, "boot " + boots, List.copyOf(running.keySet()), List.copyOf(exitRecords.values())));
    }

    /** Nothing in the spool was synced, so any of it may be gone. */
    void reboot() {
        boots++;
        orders.clear();
        running.clear();
        exitRecords.keySet().removeIf(key -> {
            boolean lost = random.nextBoolean();
            if (lost) ledger.exitLost(key);
            return lost;
        });
    }

    void killASupervisor(Instant now) {
        running.keySet().stream().findFirst().ifPresent(key -> {
            running.remove(key);
            finish(NodeReport.StepEnded.without(name, key, now, StopCause.LOST));
        });
    }

    boolean isQuiet() {
        return orders.isEmpty() && reports.isEmpty() && running.isEmpty();
    }

    Set<StepKey> runningSteps() {
        return running.keySet();
    }

    Set<StepKey> unforgotten() {
        return exitRecords.keySet();
    }

    private void obey(NodeOrder order, Instant now) {
        StepKey key = order.key();
        NodeReport.StepEnded ended = exitRecords.get(key);
        Running step = running.get(key);
        switch (order) {
            case NodeOrder.Launch launch -> {
                if (ended != null) reports.add(ended);
                else if (step == null) start(launch, now);
            }
            case NodeOrder.Stop(var _, var _, StopCause cause) -> {
                if (ended != null) reports.add(ended);
                else if (step == null) finish(NodeReport.StepEnded.without(name, key, now, cause));
                else if (step.stoppedFor() == null && step.ends().isAfter(now)) {
                    running.put(
                            key,
                            new Running(now.plusSeconds(random.nextInt(30)), new ExitStatus(0, Signals.TERM), cause));
                }
            }
            case NodeOrder.Forget _ -> exitRecords.remove(key);
            case NodeOrder.Signal _, NodeOrder.Pace _, NodeOrder.Note _ -> {}
        }
    }

    private void start(NodeOrder.Launch launch, Instant now) {
        ledger.executed(launch);
        Instant ends = now.plusSeconds(random.nextInt(launch.key().step().isHook() ? 10 : 200));
        Instant deadline = launch.deadline();
        running.put(
                launch.key(),
                deadline != null && deadline.isBefore(ends)
                        ? new Running(deadline, new ExitStatus(0, Signals.TERM), StopCause.TIME_LIMIT)
                        : new Running(
                                ends,
                                new ExitStatus(
                                        random.nextInt(launch.key().step().isHook() ? 30 : 4) == 0 ? 7 : 0, 0),
                                null));
    }

    private void finish(NodeReport.StepEnded report) {
        exitRecords.put(report.key(), report);
        reports.add(report);
    }
}
