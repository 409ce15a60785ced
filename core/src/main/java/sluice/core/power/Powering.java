package sluice.core.power;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Configuring;
import sluice.core.lifecycle.Reconciling;
import sluice.core.reservation.Calendar;
import sluice.core.state.Node;
import sluice.core.state.State;
import sluice.core.state.Turn;
import sluice.model.config.Hooks;
import sluice.model.config.NodeConfig;
import sluice.model.event.Event;
import sluice.model.job.JobId;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerOrder.Kind;
import sluice.model.node.PowerState;
import sluice.model.node.PowerState.Stage;
import sluice.model.reservation.Reservation;

/**
 * Moves nodes round their cycle: on, powering down, off, powering up. Stages are stored, so a restart goes on from them;
 * idleness, rates and the wait for a boot are counted anew. Without the programs it costs nothing, and every node is on.
 */
public final class Powering {
    private static final Duration FAIL_PROGRAM_LIMIT = Hooks.FIXED_TIMEOUT;

    private final Instant started;
    private final Rate suspensions = new Rate();
    private final Rate resumptions = new Rate();
    private final Map<String, Instant> idleSince = new HashMap<>();
    private final Set<JobId> awaitingNodes = new TreeSet<>();
    private @Nullable PowerRules rules;
    private long opportunitiesSeen = -1;
    private @Nullable Instant due;

    public Powering(Instant started) {
        this.started = started;
    }

    /** After the state was loaded: a program that is not known to have ended is run again. */
    public void recover(Turn turn) {
        turn.cluster().started().forEach(job -> {
            if (job.awaits(Run.Awaited.NODES)) awaitingNodes.add(job.id());
        });
        if (!turn.config().power().hasPrograms()) return;
        var orders = new Orders();
        var current = new PowerRules(turn.config());
        for (Node node : turn.cluster().nodes()) {
            PowerState power = node.status().power();
            if (power.program() != PowerState.Progress.DUE) continue;
            if (power.stage() == Stage.POWERING_UP)
                orders.add(Kind.RESUME, node, power.since(), current.of(node).resuming());
            else orders.add(Kind.SUSPEND, node, power.since(), current.of(node).suspendProgramLimit());
        }
        orders.emit(turn);
    }

    /** It follows the scheduler, so that a node which has just become idle gets the next job first. */
    public void advance(Turn turn) {
        boolean enabled = turn.config().power().hasPrograms();
        PowerRules current = rules;
        if (current == null || !current.areFor(turn.config())) {
            current = new PowerRules(turn.config());
            rules = current;
            idleSince.keySet().removeIf(name -> !enabled || turn.cluster().node(name) == null);
        } else if (!enabled
                || (opportunitiesSeen == turn.state().opportunities() && (due == null || due.isAfter(turn.now())))) {
            return;
        }
        opportunitiesSeen = turn.state().opportunities();
        due = null;
        var scan = new Scan(turn, current);
        for (NodeConfig each : turn.config().nodes()) {
            // Looked up as it is now, since failing one node frees others.
            Node node = Objects.requireNonNull(turn.cluster().node(each.name()));
            if (!node.isAwake()) node.tenants().forEach(tenant -> awaitingNodes.add(tenant.job()));
            if (enabled) scan.visit(node);
            else if (!node.status().power().equals(PowerState.ON)) scan.save(node, PowerState.ON);
        }
        scan.orders.emit(turn);
        awaitingNodes.removeIf(job -> !Configuring.reviewNodes(turn, job));
    }

    /** Null if only an input can change a node's stage. */
    public @Nullable Instant nextDue(State state) {
        if (!state.snapshot().config().power().hasPrograms()) return null;
        return opportunitiesSeen == state.opportunities() ? due : Instant.EPOCH;
    }

    /** One walk over the nodes. */
    private final class Scan {
        final Orders orders = new Orders();
        private final Turn turn;
        private final PowerRules rules;
        private final Set<String> spared;
        private final Map<String, Reservation> reserved;

        Scan(Turn turn, PowerRules rules) {
            this.turn = turn;
            this.rules = rules;
            spared = rules.sparedNodes(turn.cluster());
            reserved = Calendar.of(turn.cluster(), turn.now()).activeByNode();
        }

        void visit(Node node) {
            PowerState power = node.status().power();
            boolean idle = node.tenants().isEmpty() && !node.contact().isClearingUp();
            if (!idle || !node.isAwake()) idleSince.remove(node.name());
            switch (power.stage()) {
                case ON -> {
                    if (idle && (power.isAskedDown() || hasIdledEnough(node))) suspend(node);
                }
                case POWERING_DOWN -> {
                    // Waiting for the program too keeps ResumeProgram from running beside it.
                    if (power.program() != PowerState.Progress.DUE
                            && hasCome(power.since().plus(rules.of(node).suspending())))
                        save(node, PowerState.OFF.withRequest(power.request()));
                }
                case OFF -> {
                    if (!node.tenants().isEmpty() || power.request() == PowerState.Request.UP) resume(node);
                    else if (power.isAskedDown()) suspend(node);
                }
                case POWERING_UP -> awaitBoot(node);
            }
        }

        void save(Node node, PowerState power) {
            turn.emit(new Event.NodeChanged(node.status().withPower(power)));
        }

        private boolean hasIdledEnough(Node node) {
            Instant since = idleSince.computeIfAbsent(node.name(), _ -> turn.now());
            Duration idle = rules.of(node).idle();
            return idle != null
                    && !spared.contains(node.name())
                    && !rules.sparesState(turn.cluster(), node, reserved.get(node.name()))
                    && hasCome(since.plus(idle));
        }

        private void suspend(Node node) {
            if (!allows(suspensions, turn.config().power().suspendRate())) return;
            NodeStatus status = node.status().withPower(begun(Stage.POWERING_DOWN, PowerState.Request.NONE));
            NodeStatus.Outage outage = status.outage();
            boolean clears =
                    outage != null && outage.cause() != NodeStatus.Cause.REVOCATION && rules.suspendingClearsOutage();
            turn.emit(new Event.NodeChanged(clears ? status.withOutage(null) : status));
            // From now on its silence means nothing.
            if (node.isSilent()) turn.emit(node.reached(Contact.Reach.AWAITED));
            orders.add(Kind.SUSPEND, node, turn.now(), rules.of(node).suspendProgramLimit());
        }

        private void resume(Node node) {
            if (!allows(resumptions, turn.config().power().resumeRate())) return;
            PowerState power = node.status().power();
            save(node, begun(Stage.POWERING_UP, power.isAskedDown() ? power.request() : PowerState.Request.NONE));
            orders.add(Kind.RESUME, node, turn.now(), rules.of(node).resuming());
        }

        /** A member is on once it registers, which {@code Reporting} sees to. This machine's nodes have no agent to start. */
        private void awaitBoot(Node node) {
            PowerState power = node.status().power();
            Instant since = power.since().isAfter(started) ? power.since() : started;
            if (power.program() == PowerState.Progress.SUCCEEDED
                    && node.responding()
                    && turn.cluster().member(node.name()) == null) {
                save(node, PowerState.ON.withRequest(power.request()));
            } else if (hasCome(since.plus(rules.of(node).resuming()))) {
                NodeStatus status = node.status().withPower(PowerState.OFF);
                var outage = NodeStatus.Outage.of(NodeStatus.Cause.FAILED_RESUME, "ResumeTimeout reached", turn.now());
                turn.emit(new Event.NodeChanged(status.outage() == null ? status.withOutage(outage) : status));
                Reconciling.loseAll(turn, node.name(), "Node " + node.name() + " was not up within ResumeTimeout.");
                orders.add(Kind.RESUME_FAIL, node, turn.now(), FAIL_PROGRAM_LIMIT);
            }
        }

        private PowerState begun(Stage stage, PowerState.Request request) {
            return new PowerState(stage, turn.now(), PowerState.Progress.DUE, request);
        }

        private boolean allows(Rate rate, int perMinute) {
            if (rate.take(perMinute, turn.now())) return true;
            wakeAt(rate.eases());
            return false;
        }

        /** If it has not, there is another scan when it does. */
        private boolean hasCome(Instant moment) {
            if (!moment.isAfter(turn.now())) return true;
            wakeAt(moment);
            return false;
        }

        private void wakeAt(Instant moment) {
            if (due == null || moment.isBefore(due)) due = moment;
        }
    }
}
