package sluice.core;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Charging;
import sluice.core.accounts.Editing;
import sluice.core.accounts.UsageClock;
import sluice.core.admission.GraphSubmitting;
import sluice.core.admission.Submitting;
import sluice.core.control.Administering;
import sluice.core.control.Controlling;
import sluice.core.control.Past;
import sluice.core.dependency.Dependencies;
import sluice.core.lifecycle.Configuring;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.StepStarting;
import sluice.core.lifecycle.Timekeeping;
import sluice.core.nodes.Cabling;
import sluice.core.nodes.Describing;
import sluice.core.nodes.Hosts;
import sluice.core.nodes.Membership;
import sluice.core.nodes.Reconfiguring;
import sluice.core.nodes.Reporting;
import sluice.core.nodes.Unreachable;
import sluice.core.power.PowerInputs;
import sluice.core.power.Powering;
import sluice.core.preemption.Turns;
import sluice.core.reservation.Booking;
import sluice.core.reservation.Upkeep;
import sluice.core.schedule.Scheduler;
import sluice.core.schedule.View;
import sluice.core.state.Alarms;
import sluice.core.state.Decision;
import sluice.core.state.Node;
import sluice.core.state.State;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.event.SavedState;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.node.PowerOrder;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/**
 * The cluster's rules. Each method takes one input and the time, changes the state by events alone, and returns those
 * events with the orders that follow from them. The same inputs always give the same outputs. One thread owns it.
 */
public final class Core {
    private final State state;
    private final Powering powering;
    private final Scheduler scheduler = new Scheduler();
    private final Upkeep reservations = new Upkeep();
    private final Turns turns = new Turns();

    /** A command's reply, and what it changed. */
    public record Answer(Reply reply, Decision decision) {}

    public Core(ClusterConfig config, SavedState saved, Instant now) {
        state = new State(config, saved, now);
        powering = new Powering(now);
    }

    /** The first input after loading. It is given the nodes of the state that this one replaces, if there was one. */
    public Decision recover(Iterable<Node> before, Instant now) {
        return turn(now, turn -> {
            Reconciling.dropUnknownNodes(turn);
            Reconciling.resume(turn, before);
            Reconfiguring.review(turn);
            UsageClock.recover(turn);
            powering.recover(turn);
        });
    }

    /** Throws {@link Refused} having changed nothing. */
    public Answer decide(Caller caller, Command<?> command, Past past, Instant now) {
        var turn = new Turn(state, now);
        try {
            Reply reply = switch (command) {
                case Command.Submit submit -> Submitting.submit(turn, caller, submit, past.outcomes());
                case Command.SubmitGraph graph -> GraphSubmitting.submit(turn, caller, graph, past.outcomes());
                case Command.Foresee(Command.Component component) ->
                    Submitting.foresee(turn, caller, component, past.outcomes());
                case Command.Control control -> new Controlling(turn, caller, past).control(control);
                case Command.StartSteps(List<Command.StepRequest> steps) -> StepStarting.start(turn, caller, steps);
                case Command.UpdateNodes update -> Administering.updateNodes(turn, caller, update);
                case Command.PowerNodes power -> PowerInputs.request(turn, caller, power);
                case Command.Enrol(Member member) -> Membership.enrol(turn, member);
                case Command.Host offer -> Hosts.offer(turn, offer);
                case Command.Revoke(String member) -> Membership.revoke(turn, member);
                case Command.CreateNodes(List<NodeConfig> nodes) -> Membership.create(turn, nodes);
                case Command.EditNodes edit -> Describing.edit(turn, edit.edits());
                case Command.FeedFabric fabric -> Cabling.feed(turn, fabric);
                case Command.DeleteNodes(List<String> nodes) -> Membership.delete(turn, nodes);
                case Command.Reconfigure reconfigure -> Reconfiguring.apply(turn, reconfigure);
                case Command.EditAccounts edit -> Editing.edit(turn, caller, edit);
                case Command.SavePartition save -> Administering.savePartition(turn, save);
                case Command.SaveReservation save -> Booking.save(turn, save);
                case Command.DeleteReservation(String name) -> Booking.delete(turn, caller, name);
                case Command.DeletePartition(String name) -> Administering.deletePartition(turn, name);
            };
            Dependencies.settle(turn);
            Cabling.settle(turn);
            Charging.settle(turn);
            return new Answer(reply, turn.decision());
        } catch (Refused refused) {
            if (turn.eventCount() > 0) throw new IllegalStateException("refused after changing the state", refused);
            throw refused;
        }
    }

    /** Usage is left for the {@link #advance} that follows, which saves it once for all the jobs that have ended. */
    public Decision hear(NodeReport report, Instant now) {
        var turn = new Turn(state, now);
        Reporting.hear(turn, report);
        Dependencies.settle(turn);
        return turn.decision();
    }

    public Decision notice(Observation observation, Instant now) {
        return turn(now, turn -> {
            switch (observation) {
                case Observation.Disconnected(String node) -> Unreachable.disconnected(turn, node);
                case Observation.Silent(String node) -> Unreachable.silent(turn, node);
                case Observation.PowerProgramEnded(PowerOrder order, boolean succeeded) ->
                    PowerInputs.programEnded(turn, order, succeeded);
                case Observation.PrologEnded prolog -> Configuring.prologEnded(turn, prolog);
                case Observation.Dead(String node) -> Unreachable.dead(turn, node);
            }
        });
    }

    /** Does what is due, and starts what can start. It follows every batch of inputs, and costs nothing if none mattered. */
    public Decision advance(Instant now) {
        return turn(now, turn -> {
            Charging.settle(turn);
            Timekeeping.catchUp(turn);
            UsageClock.catchUp(turn);
            reservations.catchUp(turn);
            Unreachable.settle(turn);
            Reconfiguring.releaseRetired(turn);
            Dependencies.settle(turn);
            turns.catchUp(turn); // Suspended jobs get freed CPUs before new ones do.
            scheduler.schedule(turn);
            turns.catchUp(turn); // The pass may have suspended others, whose slice begins now.
            powering.advance(turn);
        });
    }

    /** When {@link #advance} next has something to do; null if only an input can change that. */
    public @Nullable Instant nextDue() {
        Alarms.Alarm alarm = state.alarms().next();
        return earliest(
                scheduler.nextDue(state),
                powering.nextDue(state),
                reservations.nextDue(),
                turns.nextDue(),
                alarm == null ? null : alarm.at(),
                UsageClock.nextDue(state.snapshot()));
    }

    /** The configuration as the files last gave it. */
    public ClusterConfig configured() {
        return state.configured();
    }

    public View view() {
        return new View(state.snapshot(), state.ready().ranks());
    }

    private static @Nullable Instant earliest(@Nullable Instant... moments) {
        Instant first = null;
        for (Instant moment : moments) if (first == null || (moment != null && moment.isBefore(first))) first = moment;
        return first;
    }

    private Decision turn(Instant now, Consumer<Turn> rules) {
        var turn = new Turn(state, now);
        rules.accept(turn);
        Dependencies.settle(turn);
        Cabling.settle(turn);
        Charging.settle(turn);
        return turn.decision();
    }
}
