package sluice.core.power;

import java.util.Objects;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.Refusals;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.node.Contact;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerOrder;
import sluice.model.node.PowerState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/** Notes what administrators ask for and how the programs have fared, for {@link Powering} to act on. */
public final class PowerInputs {
    private PowerInputs() {}

    /** The controller has checked that the caller is an administrator. */
    public static Reply.Done request(Turn turn, Caller caller, Command.PowerNodes command) {
        if (!turn.config().power().hasPrograms()) {
            throw new Refused(
                    Code.INVALID_NODE_STATE,
                    "Power saving is not set up.",
                    "Give slurm.conf a SuspendProgram and a ResumeProgram, and run scontrol reconfigure.");
        }
        for (String name : command.nodes()) if (turn.cluster().node(name) == null) throw Refusals.unknownNode(name);
        for (String name : command.nodes()) {
            NodeStatus status =
                    Objects.requireNonNull(turn.cluster().node(name)).status();
            PowerState.Stage stage = status.power().stage();
            boolean underWay = command.request() == PowerState.Request.UP
                    ? stage == PowerState.Stage.ON || stage == PowerState.Stage.POWERING_UP
                    : stage == PowerState.Stage.POWERING_DOWN;
            PowerState.Request request = underWay ? PowerState.Request.NONE : command.request();
            turn.emit(new Event.NodeChanged(status.withPower(status.power().withRequest(request))));
        }
        if (command.force()) {
            for (String name : command.nodes())
                Reconciling.loseAll(
                        turn,
                        name,
                        "Node " + name + " was powered down by " + caller.user().name() + ".");
        }
        return new Reply.Done();
    }

    public static void programEnded(Turn turn, PowerOrder order, boolean succeeded) {
        PowerState.Progress progress = succeeded ? PowerState.Progress.SUCCEEDED : PowerState.Progress.FAILED;
        for (String name : order.nodes()) {
            Node node = turn.cluster().node(name);
            if (node == null || !order.isAwaitedBy(node.status().power())) continue;
            turn.emit(new Event.NodeChanged(
                    node.status().withPower(node.status().power().withProgram(progress))));
            // A member's connection may have outlived its machine, or its agent may never have stopped. An inventory
            // tells.
            if (succeeded && node.responding() && turn.cluster().member(name) != null)
                turn.emit(node.reached(Contact.Reach.AWAITED));
        }
    }
}
